# timing.yaml without the choices of the lab's code. Run it alone too, on a quiet machine.
name: timing_plain
title: UniNL, Table 4 (seconds, the plain recipe)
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
  - name: timing_plain_training
    title: UniNL, Table 4 (seconds per epoch, the plain recipe)
    published: {paper: uninl, table: 4}
    metrics: epoch_seconds
    where: {scorer: knn}
    rows:
      CE: {loss: ce}
      SCL: {loss: scl}
      KNCL: {loss: kncl}

  - name: timing_plain_scoring
    title: UniNL, Table 4 (seconds for the test set, the plain recipe)
    published: {paper: uninl, table: 4}
    metrics: [score_seconds, fit_seconds, encode_seconds]
    where: {loss: ce}
    baseline: KNN
    rows:
      LOF: {scorer: lof}
      GDA: {scorer: gda}
      KNN: {scorer: knn}
