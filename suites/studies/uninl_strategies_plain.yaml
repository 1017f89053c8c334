# uninl_strategies.yaml without the choices of the lab's code: an LSTM, batches of 200 and Eq. 1's form.
name: uninl_strategies_plain
title: UniNL, Table 5 (training strategies, the plain recipe)
seeds: [0, 1, 2]

cells:
  - dataset: clinc_full
    encoder: bilstm
    loss:
      - kncl
      - ce
      - ce+kncl
      - {name: multitask, losses: [ce, kncl], epochs: 100}
      - kncl+ce
    scorer: [knn, lof, gda]
    threshold: all

tables:
  - published: {paper: uninl, table: 5}
    note: With KNCL alone there is no classifier, so an accepted row takes the nearest centroid's class.
    where: {scorer: knn, threshold: val_ind_f1}
    baseline: only CE
    rows:
      only KNCL: {loss: kncl}
      only CE: {loss: ce}
      CE+KNCL: {loss: ce+kncl}
      multitask: {loss: multitask}
      KNCL+CE: {loss: kncl+ce}
