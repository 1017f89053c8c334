# uninl_k.yaml without the choices of the lab's code: an LSTM and Eq. 1's form.
name: uninl_k_plain
title: UniNL, Figure 6 (KNCL's batch size and K, the plain recipe)
seeds: [0]

cells:
  - dataset: clinc_small
    encoder: bilstm
    loss:
      - stages: [{name: kncl, batch_size: 100, k: 3, epochs: 10}, ce]
      - stages: [{name: kncl, batch_size: 100, k: 5, epochs: 10}, ce]
      - stages: [{name: kncl, batch_size: 100, k: 10, epochs: 10}, ce]
      - stages: [{name: kncl, batch_size: 200, k: 3, epochs: 10}, ce]
      - stages: [{name: kncl, batch_size: 200, k: 5, epochs: 10}, ce]
      - stages: [{name: kncl, batch_size: 200, k: 10, epochs: 10}, ce]
      - stages: [{name: kncl, batch_size: 400, k: 3, epochs: 10}, ce]
      - stages: [{name: kncl, batch_size: 400, k: 5, epochs: 10}, ce]
      - stages: [{name: kncl, batch_size: 400, k: 10, epochs: 10}, ce]
    scorer: knn
    threshold: all

tables:
  - note: The KNCL stage is shortened from 100 epochs to 10. The paper names no data set.
    where: {threshold: val_ind_f1}
    metrics: [ind_f1, ood_f1, auroc]
