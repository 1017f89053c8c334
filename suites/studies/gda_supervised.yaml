name: gda_supervised
title: The GDA paper, Table 3
seeds: [0, 1, 2]

cells:
  - &common
    dataset: clinc_full
    known_ratio: [0.5, 0.75]
    encoder: &encoder {name: bilstm, train_vectors: true, feature_dropout: 0.5}
    loss: [n_plus_one, n_plus_one(ood_rows=4000)]
    scorer: n_plus_one
    threshold: all

  - <<: *common
    encoder: {<<: *encoder, cell: keras_lstm, punctuation: true}
    loss: {name: lmcl, form: authors, keep_epoch: last}
    scorer: {name: gda, ridge: 0, names_class: true}

tables:
  - published: {paper: gda, table: 3}
    departures: >-
      Word vectors come from MiniLM in place of GloVe. The paper states neither the data set nor
      N+1's loss, for which we take cross-entropy.
    note: >-
      The paper names no data set; its figures fit CLINC-Full. At 75% the held-out intents have
      3,800 training rows, so N+1 classification(4000) takes all of them. N+1 trains on
      cross-entropy.
    metrics: [all_f1, ind_f1, ood_f1]
    baseline: [N+1 classification(2000), N+1 classification(4000)]
    equal_footing: val_ood_f1
    rows:
      GDA+Mahalanobis distance: {scorer: gda, threshold: val_ood_f1}
      N+1 classification(2000): {loss: n_plus_one, threshold: native}
      N+1 classification(4000): {loss: n_plus_one(ood_rows=4000), threshold: native}
