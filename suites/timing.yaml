# Run this alone, on a quiet machine. It runs again every time, and the newest figures count.
name: timing
title: UniNL, Table 4 (seconds)
seeds: [0]
timed: true

cells:
  - dataset: clinc_full
    encoder: bilstm
    loss: ce(epochs=6)
    scorer: [lof, gda, knn]
  - dataset: clinc_full
    encoder: bilstm
    loss: [scl(epochs=6), kncl(epochs=6)]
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
    metrics: [score_seconds, fit_seconds, encode_seconds]
    where: {loss: ce}
    baseline: KNN
    rows:
      LOF: {scorer: lof}
      GDA: {scorer: gda}
      KNN: {scorer: knn}
