# The GDA paper's code draws the known classes uniformly. It also has a draw that favours the
# frequent ones, turned off, which on ATIS makes another task. The margin loss here is Eq. 1.
name: atis_draws
title: The GDA paper, Table 2 (ATIS under both class draws, with Eq. 1)
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]

cells:
  - &common
    dataset: atis
    known_ratio: [0.25, 0.5, 0.75]
    class_draw: [uniform, weighted]
    encoder: {name: bilstm, train_vectors: true, feature_dropout: 0.5}
    loss: {name: ce, epochs: 200, patience: 20, lr: 0.003, batch_size: 256, clip: 5}
    scorer: [msp, doc(outputs=softmax), lof]
    threshold: [native, val_ood_f1]
  - {<<: *common, loss: lmcl, scorer: [lof, gda, gda(distance=euclidean)]}
  - {<<: *common, loss: sigmoid, scorer: doc}

tables:
  - published: {paper: gda, table: 2}
    metrics: ood_f1
    baseline: [MSP, DOC, DOC(softmax), LOF(softmax), LOF(LMCL)]
    rows:
      MSP: {loss: ce, scorer: msp, threshold: native}
      DOC: {loss: sigmoid, scorer: doc, threshold: native}
      DOC(softmax): {loss: ce, scorer: doc(outputs=softmax), threshold: native}
      LOF(softmax): {loss: ce, scorer: lof, threshold: native}
      LOF(LMCL): {loss: lmcl, scorer: lof, threshold: native}
      GDA+Euclidean distance: {loss: lmcl, scorer: gda(distance=euclidean), threshold: val_ood_f1}
      GDA+Mahalanobis distance: {loss: lmcl, scorer: gda, threshold: val_ood_f1}
