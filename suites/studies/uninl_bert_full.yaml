# Every layer, on the paper's schedule. It needs a GPU, and it has no reference run.
name: uninl_bert_full
title: UniNL, Table 2 (all of BERT)
seeds: [0, 1, 2, 3, 4]

cells:
  # Energy and ADB come from other labs, and train on plain cross-entropy.
  - &clinc
    dataset: clinc_full
    encoder: {name: transformer, model: google-bert/bert-base-uncased, trainable_layers: all, dropout: 0.5}
    loss: ce
    scorer: [msp, energy, adb, lof(distance=cosine), gda, gda(normalize=true), knn]
    threshold: all
  - &held_out
    <<: *clinc
    dataset: [banking, stackoverflow]
    known_ratio: [0.25, 0.75]

  # SCL and UniNL come from one lab, and have the settled recipe of clinc_full.yaml. Their
  # contrastive stages take the larger of that lab's two batch sizes.
  - &contrastive
    <<: *clinc
    loss:
      - stages:
          - &scl {name: scl, label: scl, batch_size: 200, weight_decay: 1.0e-4, clip: 0.25, form: lab}
          - &then_ce
            name: ce
            label: ce
            batch_size: 50
            weight_decay: 1.0e-4
            clip: 0.25
            reduction: sum
            best_epoch: f1
            optimiser: carried
      - stages: [{<<: *scl, name: kncl, label: kncl}, *then_ce]
    scorer: [msp, energy, adb, lof(distance=cosine), gda, gda(normalize=true), knn,
             {name: gda, input: probabilities, ridge: 0, label: lab gda}]
  - {<<: *contrastive, dataset: [banking, stackoverflow], known_ratio: [0.25, 0.75]}

  # KNN-CL has its own settings for each data set.
  - {<<: *clinc, loss: {name: knn_cl, k: 15, queue: 6500, temperature: 1.0}}
  - {<<: *held_out, dataset: banking, known_ratio: 0.25, loss: {name: knn_cl, queue: 6500, temperature: 0.5}}
  - {<<: *held_out, dataset: banking, known_ratio: 0.75, loss: knn_cl}
  - {<<: *held_out, dataset: stackoverflow, loss: knn_cl}

tables:
  - published: {paper: uninl, table: 2}
    departures: >-
      The class draws are ours. The contrastive losses are twice SupCon, which is not the loss in the
      lab's earlier code.
    metrics: [ind_f1, ood_f1, auroc]
    baseline: [SCL, Energy, ADB, KNN-CL, Feature GDA / SCL]
    equal_footing: val_ind_f1
    rows:
      SCL: {loss: scl+ce, scorer: lab gda, threshold: val_ood_f1}
      Energy: {loss: ce, scorer: energy, threshold: val_ind_f1}
      ADB: {loss: ce, scorer: adb, threshold: native}
      KNN-CL: {loss: knn_cl, scorer: lof, threshold: val_ind_f1}
      UniNL: {loss: kncl+ce, scorer: knn, threshold: val_ind_f1}
      Feature GDA / SCL: {loss: scl+ce, scorer: gda, threshold: val_ood_f1}
