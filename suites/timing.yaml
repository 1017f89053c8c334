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
    scorer: [lof, gda, {name: gda, input: probabilities, ridge: 0, label: lab gda}, knn]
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
    metrics: epoch_seconds
    where: {scorer: knn}
    rows:
      CE: {loss: ce}
      SCL: {loss: scl}
      KNCL: {loss: kncl}

  - name: timing_scoring
    title: UniNL, Table 4 (seconds for the test set)
    published: {paper: uninl, table: 4}
    note: GDA reads the softmax, as in Table 1.
    metrics: [score_seconds, fit_seconds, encode_seconds]
    where: {loss: ce}
    baseline: KNN
    rows:
      LOF: {scorer: lof}
      GDA: {scorer: lab gda}
      KNN: {scorer: knn}
