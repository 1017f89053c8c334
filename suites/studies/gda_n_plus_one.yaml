# The GDA paper does not say how its N+1 classifier trains, and its code has none. Table 3 takes
# cross-entropy. This study gives N+1 the model and the loss of that code.
name: gda_n_plus_one
title: The GDA paper, Table 3 (N+1 under the authors' margin loss)
seeds: [0, 1, 2]

cells:
  - dataset: clinc_full
    known_ratio: [0.5, 0.75]
    encoder: {name: bilstm, train_vectors: true, feature_dropout: 0.5, cell: keras_lstm, punctuation: true}
    loss: {name: n_plus_one_lmcl, form: authors, keep_epoch: last, ood_rows: [2000, 4000]}
    scorer: n_plus_one
    threshold: [native, val_ood_f1]

tables:
  - published: {paper: gda, table: 3}
    metrics: [all_f1, ind_f1, ood_f1]
    where: {threshold: native}
    rows:
      N+1 classification(2000): {loss: n_plus_one_lmcl}
      N+1 classification(4000): {loss: n_plus_one_lmcl(ood_rows=4000)}
