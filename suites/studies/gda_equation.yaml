# The GDA paper prints one margin loss, its Eq. 1, and its code computes another. `gda_table2`
# follows the code. This study says what the equation is worth.
name: gda_equation
title: The GDA paper's Eq. 1, beside its code
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]

cells:
  - &text
    dataset: [snips, atis, clinc_full, clinc_imbalanced]
    known_ratio: [0.25, 0.5, 0.75]
    encoder: &encoder {name: bilstm, train_vectors: true, feature_dropout: 0.5}
    loss: {name: lmcl, label: The text}
    scorer: [msp, energy, doc(outputs=softmax), lof, gda, gda(distance=euclidean), knn]
    threshold: all

  - &code
    <<: *text
    encoder: {<<: *encoder, cell: keras_lstm, punctuation: true}
    loss: {name: lmcl, form: authors, keep_epoch: last, label: The code}
    scorer:
      - msp
      - lof
      - &mahalanobis {name: gda, ridge: 0, names_class: true}
      - {<<: *mahalanobis, distance: euclidean}

  - <<: *code
    dataset: clinc_full
    known_ratio: 0.75
    loss: {name: lmcl, keep_epoch: last, label: The code with Eq. 1}

tables:
  - note: >-
      The text is Eq. 1 on torch's LSTM, at its best epoch. The code takes a softmax before the
      margin, on Keras's LSTM, at its last epoch.
    metrics: ood_f1
    baseline: Mahalanobis / the code
    rows:
      MSP / the code: {loss: The code, scorer: msp, threshold: native}
      LOF / the code: {loss: The code, scorer: lof, threshold: native}
      LOF / the text: {loss: The text, scorer: lof, threshold: native}
      Euclidean / the code: {loss: The code, scorer: gda(distance=euclidean), threshold: val_ood_f1}
      Euclidean / the text: {loss: The text, scorer: gda(distance=euclidean), threshold: val_ood_f1}
      Mahalanobis / the code: {loss: The code, scorer: gda, threshold: val_ood_f1}
      Mahalanobis / the text: {loss: The text, scorer: gda, threshold: val_ood_f1}

  - name: gda_equation_alone
    title: The GDA paper's Eq. 1, as the only change to its code
    note: Every row is GDA with the Mahalanobis distance.
    where: {dataset: clinc_full, known_ratio: 0.75, scorer: gda, threshold: val_ood_f1}
    metrics: [ind_f1, ood_f1, auroc]
    rows:
      The code: {loss: The code}
      The code with Eq. 1: {loss: The code with Eq. 1}
      The text: {loss: The text}
