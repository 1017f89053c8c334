name: gda_data_size
title: The GDA paper, Figure 3 (the share of in-domain training rows)
seeds: [0, 1, 2]

cells:
  - &common
    dataset: clinc_full
    known_ratio: 0.5
    train_fraction: [0.2, 0.4, 0.6, 0.8, 1.0]
    encoder: &encoder {name: bilstm, train_vectors: true, feature_dropout: 0.5}
    loss: n_plus_one
    scorer: n_plus_one
    threshold: all

  - <<: *common
    encoder: {<<: *encoder, cell: keras_lstm, punctuation: true}
    loss: {name: lmcl, form: authors, keep_epoch: last}
    scorer: [lof, {name: gda, ridge: 0, names_class: true}]

  - <<: *common
    loss: {name: lmcl, label: Eq. 1}
    scorer: [lof, gda]

tables:
  - note: >-
      N+1 has 2,000 out-of-domain training rows at every size. At 20% a class has 20 rows, so LOF's
      20 neighbours reach into other classes.
    metrics: [ood_f1, auroc]
    baseline: LOF
    equal_footing: val_ood_f1
    rows:
      LOF: {loss: lmcl(form=authors), scorer: lof, threshold: native}
      N+1: {scorer: n_plus_one, threshold: native}
      GDA: {loss: lmcl(form=authors), scorer: gda, threshold: val_ood_f1}

  - name: gda_data_size_equation
    title: The GDA paper, Figure 3 under its Eq. 1
    metrics: [ood_f1, auroc]
    baseline: LOF
    where: {loss: Eq. 1}
    rows:
      LOF: {scorer: lof, threshold: native}
      GDA: {scorer: gda, threshold: val_ood_f1}
