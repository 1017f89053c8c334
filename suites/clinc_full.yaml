# The paper's text comes first, and its lab's code fills the silences. Where the two conflict, on the
# cell and the loss's form, uninl_recipe.yaml chose on validation. `form: lab` is not the lab's loss:
# uninl_doubts.yaml has that.
name: clinc_full
title: UniNL, Table 1 (CLINC-Full)
seeds: [0, 1, 2, 3, 4]

cells:
  - dataset: clinc_full
    encoder: &encoder {name: bilstm, cell: gru, punctuation: true, label: bilstm}
    loss:
      - &ce
        name: ce
        label: ce
        batch_size: 50
        weight_decay: 1.0e-4
        clip: 0.25
        reduction: sum
        best_epoch: f1
      - stages:
          - &scl {name: scl, label: scl, batch_size: 50, weight_decay: 1.0e-4, clip: 0.25, form: lab}
          - &then_ce {<<: *ce, optimiser: carried}
      - stages: [&kncl {<<: *scl, name: kncl, label: kncl}, *then_ce]
    scorer: [msp, energy, doc(outputs=softmax), adb, lof, gda, gda(normalize=true),
             {name: gda, input: probabilities, ridge: 0, label: lab gda},
             gda(distance=euclidean), knn, knn(k=1), knn(k=3), knn(k=10), knn(k=20), knn(k=50)]
    threshold: all
    probes: &probes
      - similarity
      - name: tsne
        seeds: [0]
        include: [jump_start, make_call]
        space: {name: gda, distance: euclidean, normalize: true}

  # The contrastive stage alone, for Table 5. It trains no classifier, so it has no logits.
  - dataset: clinc_full
    encoder: *encoder
    loss: *kncl
    scorer: [adb, lof, gda, gda(normalize=true), gda(distance=euclidean),
             knn, knn(k=1), knn(k=3), knn(k=10), knn(k=20), knn(k=50)]
    threshold: all
    probes: *probes

tables:
  - published: {paper: uninl, table: 1}
    departures: >-
      The encoder is a GRU, as in the lab's earlier code, on word vectors from MiniLM in place of GloVe.
      GDA reads the softmax, as there. The contrastive losses are twice SupCon, which is not that
      code's loss.
    note: Feature GDA reads the features.
    metrics: [ind_acc, ind_f1, ood_recall, ood_f1, auroc]
    baseline: GDA / SCL
    equal_footing: val_ind_f1
    rows:
      MSP / CE: {scorer: msp, loss: ce, threshold: val_ind_f1}
      MSP / SCL: {scorer: msp, loss: scl+ce, threshold: val_ind_f1}
      MSP / KNCL: {scorer: msp, loss: kncl+ce, threshold: val_ind_f1}
      LOF / CE: {scorer: lof, loss: ce, threshold: native}
      LOF / SCL: {scorer: lof, loss: scl+ce, threshold: native}
      LOF / KNCL: {scorer: lof, loss: kncl+ce, threshold: native}
      GDA / CE: {scorer: lab gda, loss: ce, threshold: val_ood_f1}
      GDA / SCL: {scorer: lab gda, loss: scl+ce, threshold: val_ood_f1}
      GDA / KNCL: {scorer: lab gda, loss: kncl+ce, threshold: val_ood_f1}
      KNN / CE: {scorer: knn, loss: ce, threshold: val_ind_f1}
      KNN / SCL: {scorer: knn, loss: scl+ce, threshold: val_ind_f1}
      KNN / KNCL: {scorer: knn, loss: kncl+ce, threshold: val_ind_f1}
      Feature GDA / CE: {scorer: gda, loss: ce, threshold: val_ood_f1}
      Feature GDA / SCL: {scorer: gda, loss: scl+ce, threshold: val_ood_f1}
      Feature GDA / KNCL: {scorer: gda, loss: kncl+ce, threshold: val_ood_f1}
