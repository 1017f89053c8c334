# The recipe is that of clinc_full.yaml.
name: uninl_k
title: UniNL, Figure 6 (KNCL's batch size and K)
seeds: [0]

cells:
  - dataset: clinc_small
    encoder: {name: bilstm, cell: gru, punctuation: true, label: bilstm}
    loss:
      stages:
        - name: kncl
          label: kncl
          batch_size: [100, 200, 400]
          k: [3, 5, 10]
          epochs: 10
          weight_decay: 1.0e-4
          clip: 0.25
          form: lab
        - name: ce
          label: ce
          batch_size: 50
          weight_decay: 1.0e-4
          clip: 0.25
          reduction: sum
          best_epoch: f1
          optimiser: carried
    scorer: knn
    threshold: all

tables:
  - note: The KNCL stage is shortened from 100 epochs to 10. The paper names no data set.
    where: {threshold: val_ind_f1}
    metrics: [ind_f1, ood_f1, auroc]
