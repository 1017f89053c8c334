# Run this alone, on a quiet machine. It runs again every time, and the newest figures count.
name: timing
title: UniNL, Table 4 (seconds)
seeds: [0]
timed: true

cells:
  - dataset: clinc_full
    encoder: &encoder {name: bilstm, cell: gru, punctuation: true, label: bilstm}
    loss:
      <<: &schedule {epochs: 6, batch_size: 50, weight_decay: 1.0e-4, clip: 0.25}
      name: ce
      reduction: sum
    scorer:
      - lof_kd_tree
      - gda_loop
      - knn
      - lof
      - gda
      - {name: gda, input: probabilities, ridge: 0, label: lab gda}
  - dataset: clinc_full
    encoder: *encoder
    loss:
      - {<<: *schedule, name: scl, form: lab}
      - {<<: *schedule, name: kncl, form: lab}
    scorer: knn

tables:
  - name: timing_training
    title: UniNL, Table 4 (seconds per epoch)
    published: {paper: uninl, table: 4}
    published_hardware: a Tesla T4
    departures: &departures >-
      The GRU, LOF and GDA are those of the lab's earlier code. Scoring is timed apart from fitting
      and encoding.
    metrics: epoch_seconds
    where: {scorer: knn}
    rows:
      CE: {loss: ce}
      SCL: {loss: scl}
      KNCL: {loss: kncl}

  - name: timing_scoring
    title: UniNL, Table 4 (seconds for the test set)
    published: {paper: uninl, table: 4}
    published_hardware: a Tesla T4
    departures: *departures
    note: >-
      LOF and GDA are computed as in the lab's earlier code: LOF searches a k-d tree, and GDA takes
      one product for each row and class. The vectorised rows give the same scores. GDA reads the
      softmax, as in Table 1.
    metrics: [score_seconds, fit_seconds, encode_seconds]
    where: {loss: ce}
    baseline: KNN
    rows:
      LOF: {scorer: lof_kd_tree}
      GDA: {scorer: gda_loop}
      KNN: {scorer: knn}
      LOF, vectorised: {scorer: lof}
      GDA, vectorised: {scorer: lab gda}
