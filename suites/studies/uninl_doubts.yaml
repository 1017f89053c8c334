# Two doubts about Table 1. Each variant is the recipe of clinc_small.yaml with one change, which the
# encoder's label names. This plan was committed before any of it ran.
#
# The loss: Table 1 has `form: lab`, and the lab's code has `nt_xent`. For each seed, take the
# validation OOD F1 of `nt_xent` less that of `lab`, as a mean over Table 1's eight rows of SCL and
# KNCL, each under its own rule. Do the same for AUROC. The loss moves a mean beyond noise if the 95%
# t interval over the seeds leaves out zero, on either side. Table 1 then takes it.
#
# The vectors: random ones are a control, and no reading of the paper. They are frozen, and the loss
# keeps `form: lab`, so that only the vectors differ from Table 1. The figure to compare is KNCL's
# gain over CE and over SCL, as a mean over the four scorers.
name: uninl_doubts
title: The lab's loss, and random word vectors (CLINC-Small)
seeds: [0, 1, 2, 3, 4]

cells:
  - &table1
    dataset: clinc_small
    encoder: &gru {name: bilstm, cell: gru, punctuation: true, label: Table 1}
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
    scorer: [msp, lof, {name: gda, input: probabilities, ridge: 0, label: lab gda}, gda, knn]
    threshold: [val_ind_f1, val_ood_f1, native]

  - <<: *table1
    encoder: {<<: *gru, label: The lab's loss}
    loss:
      - *ce
      - stages: [{<<: *scl, form: nt_xent}, *then_ce]
      - stages: [{<<: *kncl, form: nt_xent}, *then_ce]

  - <<: *table1
    encoder: {<<: *gru, vectors: random, train_vectors: false, label: Random vectors}

tables:
  - name: uninl_doubts
    metrics: [ind_acc, ood_f1, ood_recall_at_5, auroc]
    columns: encoder
    baseline: KNN / CE
    rows: &rows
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
  - name: uninl_doubts_validation
    title: The lab's loss, and random word vectors (CLINC-Small, validation)
    part: validation
    metrics: [ood_f1, auroc]
    columns: encoder
    baseline: KNN / CE
    rows: *rows
