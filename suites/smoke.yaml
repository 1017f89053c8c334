# Every loss, scorer and rule on a sliver of the demo set, with no download, and the papers' four
# tables from them. The figures mean nothing.
name: smoke
title: Smoke test
seeds: [0, 1]

cells:
  - &tiny
    dataset: demo
    known_ratio: 0.75
    out_of_scope: keep
    train_fraction: 0.5
    encoder: {name: bilstm, vectors: random, hidden: 16, label: tiny BiLSTM}
    loss:
      - &ce {name: ce, epochs: 5, lr: 0.02, batch_size: 32, label: ce}
      - stages: [&scl {name: scl, epochs: 2, label: scl}, *ce]
      - stages: [&kncl {name: kncl, epochs: 2, label: kncl}, *ce]
      - {<<: *ce, name: lmcl, patience: 2, label: lmcl}
      - {<<: *ce, name: sigmoid, label: sigmoid}
      - {<<: *ce, name: knn_cl, queue: 64, label: knn_cl}
      - {<<: *ce, name: multitask, losses: [ce, kncl], label: multitask}
    scorer: [msp, energy, lof, gda, gda(distance=euclidean), knn, doc, adb, "sum(of=[energy,knn])"]
    threshold: all

  - <<: *tiny
    loss: {<<: *ce, name: n_plus_one, ood_rows: 20, label: n_plus_one}
    scorer: n_plus_one

  - <<: *tiny
    encoder: tfidf
    loss: none
    scorer: {name: knn, threshold: [val_ood_f1, fixed(value=1.3)]}
    probes: [similarity, {name: tsne, seeds: [0]}]

  - <<: *tiny
    timed: true
    loss: [{<<: *ce, label: timed ce}, {<<: *scl, label: timed scl}, {<<: *kncl, label: timed kncl}]
    scorer: [lof, gda, knn]
    threshold: ind_quantile

tables:
  - name: smoke_losses
    title: Smoke test, by loss
    where: {scorer: knn, threshold: val_ood_f1}
    rows: [encoder, loss]

  - name: smoke_rules
    title: Smoke test, by scorer and rule
    where: {loss: ce}
    rows: scorer
    columns: threshold
    metrics: ood_f1

  - name: smoke_uninl_1
    title: Smoke test, as UniNL's Table 1
    published: {paper: uninl, table: 1}
    departures: &departures This is a smoke test on the demo set, and its figures mean nothing.
    where: {threshold: val_ind_f1}
    rows:
      MSP / CE: {scorer: msp, loss: ce}
      MSP / SCL: {scorer: msp, loss: scl+ce}
      MSP / KNCL: {scorer: msp, loss: kncl+ce}
      LOF / CE: {scorer: lof, loss: ce}
      LOF / SCL: {scorer: lof, loss: scl+ce}
      LOF / KNCL: {scorer: lof, loss: kncl+ce}
      GDA / CE: {scorer: gda, loss: ce}
      GDA / SCL: {scorer: gda, loss: scl+ce}
      GDA / KNCL: {scorer: gda, loss: kncl+ce}
      KNN / CE: {scorer: knn, loss: ce}
      KNN / SCL: {scorer: knn, loss: scl+ce}
      KNN / KNCL: {scorer: knn, loss: kncl+ce}

  - name: smoke_uninl_2
    title: Smoke test, as UniNL's Table 2
    published: {paper: uninl, table: 2}
    departures: *departures
    where: {threshold: val_ind_f1}
    metrics: [ind_f1, ood_f1]
    rows:
      SCL: {loss: scl+ce, scorer: gda}
      Energy: {loss: ce, scorer: energy}
      ADB: {loss: ce, scorer: adb}
      KNN-CL: {loss: knn_cl, scorer: lof}
      UniNL: {loss: kncl+ce, scorer: knn}

  - name: smoke_gda_2
    title: Smoke test, as the GDA paper's Table 2
    published: {paper: gda, table: 2}
    departures: *departures
    where: {threshold: val_ood_f1}
    metrics: ood_f1
    rows:
      MSP: {loss: ce, scorer: msp}
      DOC: {loss: sigmoid, scorer: doc}
      DOC(softmax): {loss: ce, scorer: doc}
      LOF(softmax): {loss: ce, scorer: lof}
      LOF(LMCL): {loss: lmcl, scorer: lof}
      GDA+Euclidean distance: {loss: lmcl, scorer: gda(distance=euclidean)}
      GDA+Mahalanobis distance: {loss: lmcl, scorer: gda}

  - name: smoke_epochs
    title: Smoke test, seconds per epoch
    published: {paper: uninl, table: 4}
    departures: *departures
    metrics: epoch_seconds
    where: {scorer: knn}
    rows: {CE: {loss: timed ce}, SCL: {loss: timed scl}, KNCL: {loss: timed kncl}}

  - name: smoke_scoring
    title: Smoke test, seconds for the test set
    published: {paper: uninl, table: 4}
    departures: *departures
    metrics: score_seconds
    where: {loss: timed ce}
    rows: {LOF: {scorer: lof}, GDA: {scorer: gda}, KNN: {scorer: knn}}
