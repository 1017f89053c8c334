# Every loss, scorer and rule on a sliver of the demo set, with no download. The figures mean nothing.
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
      - stages: [{name: scl, epochs: 2, label: scl}, *ce]
      - stages: [{name: kncl, epochs: 2, label: kncl}, *ce]
      - {<<: *ce, name: lmcl, patience: 2, label: lmcl}
      - {<<: *ce, name: sigmoid, label: sigmoid}
      - {<<: *ce, name: knn_cl, queue: 64, label: knn_cl}
      - {<<: *ce, name: multitask, losses: [ce, kncl], label: multitask}
    scorer: [msp, energy, lof, gda, knn, doc, adb, "sum(of=[energy,knn])"]
    threshold: all

  - <<: *tiny
    loss: {<<: *ce, name: n_plus_one, ood_rows: 20, label: n_plus_one}
    scorer: n_plus_one

  - <<: *tiny
    encoder: tfidf
    loss: none
    scorer: {name: knn, threshold: [val_ood_f1, fixed(value=1.3)]}
    probes: [similarity, {name: tsne, seeds: [0]}]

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
