# Besides the stages of clinc_full.yaml, cross-entropy may train until validation stops improving,
# at either rate.
name: uninl_control
title: KNCL against a tuned control (CLINC-Full)
seeds: [0, 1, 2, 3, 4]

cells:
  - dataset: clinc_full
    encoder: {name: bilstm, cell: gru, punctuation: true, label: bilstm}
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
          - &kncl {name: kncl, label: kncl, batch_size: 50, weight_decay: 1.0e-4, clip: 0.25, form: lab}
          - {<<: *ce, optimiser: carried}
      - &long {<<: *ce, epochs: 40, patience: 8, label: long ce}
      - &fast {<<: *long, lr: 0.003, label: long ce at 0.003}
      - stages: [*kncl, {<<: *long, optimiser: carried}]
      - stages: [*kncl, {<<: *fast, optimiser: carried}]
    scorer: [msp, lof, {name: gda, input: probabilities, ridge: 0, label: lab gda}, knn]
    threshold: all

tables:
  - note: >-
      Both losses choose among the paper's 10 epochs of cross-entropy, and up to 40 at a rate of
      0.001 or 0.003.
    metrics: [ind_acc, ood_f1, ood_recall_at_5, auroc]
    baseline: KNN / CE
    equal_footing: val_ind_f1
    best: loss
    rows:
      MSP / CE: {scorer: msp, loss: ce, threshold: val_ind_f1}
      MSP / KNCL: {scorer: msp, loss: kncl+ce, threshold: val_ind_f1}
      LOF / CE: {scorer: lof, loss: ce, threshold: native}
      LOF / KNCL: {scorer: lof, loss: kncl+ce, threshold: native}
      GDA / CE: {scorer: lab gda, loss: ce, threshold: val_ood_f1}
      GDA / KNCL: {scorer: lab gda, loss: kncl+ce, threshold: val_ood_f1}
      KNN / CE: {scorer: knn, loss: ce, threshold: val_ind_f1}
      KNN / KNCL: {scorer: knn, loss: kncl+ce, threshold: val_ind_f1}
