# The last three rows of the table are the authors' model, as their code trains and reads it.
# Their code has no other model, so the first four share its schedule on torch's LSTM.
name: gda_table2
title: The GDA paper, Table 2
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]

cells:
  - dataset: &datasets [snips, atis, clinc_full, clinc_imbalanced]
    known_ratio: &ratios [0.25, 0.5, 0.75]
    encoder: &encoder {name: bilstm, train_vectors: true, feature_dropout: 0.5}
    loss: &softmax {name: ce, epochs: 200, patience: 20, lr: 0.003, batch_size: 256, clip: 5}
    scorer: [msp, energy, doc(outputs=softmax), lof, gda, gda(distance=euclidean), knn]
    threshold: all

  - dataset: *datasets
    known_ratio: *ratios
    encoder: *encoder
    loss: sigmoid
    scorer: [doc, energy, lof, gda, gda(distance=euclidean), knn]
    threshold: all

  - dataset: *datasets
    known_ratio: *ratios
    encoder: &keras {<<: *encoder, cell: keras_lstm, punctuation: true}
    loss: &margin {name: lmcl, form: authors, keep_epoch: last}
    scorer:
      - msp
      - lof
      - &mahalanobis {name: gda, ridge: 0, names_class: true}
      - {<<: *mahalanobis, distance: euclidean}
      - knn
    threshold: all

  # Figure 2
  - dataset: snips
    known_ratio: 0.75
    encoder: *keras
    loss: *margin
    scorer: *mahalanobis
    probes:
      - {name: tsne, seeds: [0], space: gda(distance=euclidean)}
      - {name: tsne, seeds: [0], space: gda(ridge=0)}

  # Table 4
  - dataset: snips
    known_ratio: *ratios
    encoder: *encoder
    loss: *softmax
    scorer: msp
    probes: overconfident

tables:
  - published: {paper: gda, table: 2}
    departures: >-
      Word vectors come from MiniLM in place of GloVe. MSP, DOC and the softmax rows train on torch's
      LSTM and keep their best epoch. The class draws are ours, and our ATIS has 17 intents.
    note: >-
      Each seed draws other known classes, which is why ATIS spreads so widely. On SNIPS and ATIS
      the paper's baselines are the figures of Lin and Xu (2019), and its GDA rows come from random
      draws. So its gains there do not compare methods on the same task. Our rows share their draws.
    metrics: ood_f1
    baseline: [MSP, DOC, DOC(softmax), LOF(softmax), LOF(LMCL)]
    equal_footing: val_ood_f1
    rows:
      MSP: {loss: ce, scorer: msp, threshold: native}
      DOC: {loss: sigmoid, scorer: doc, threshold: native}
      DOC(softmax): {loss: ce, scorer: doc(outputs=softmax), threshold: native}
      LOF(softmax): {loss: ce, scorer: lof, threshold: native}
      LOF(LMCL): {loss: lmcl, scorer: lof, threshold: native}
      GDA+Euclidean distance: {loss: lmcl, scorer: gda(distance=euclidean), threshold: val_ood_f1}
      GDA+Mahalanobis distance: {loss: lmcl, scorer: gda, threshold: val_ood_f1}
