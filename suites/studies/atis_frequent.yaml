# The GDA paper's baselines on ATIS are the figures of Lin and Xu (2019), whose code keeps the most
# frequent classes. Its own code draws them uniformly. Here every row has the most frequent ones.
name: atis_frequent
title: The GDA paper, Table 2 (ATIS with the most frequent classes)
seeds: [0, 1, 2]

cells:
  - &common
    dataset: atis
    known_ratio: [0.25, 0.5, 0.75]
    class_draw: most_frequent
    encoder: &encoder {name: bilstm, train_vectors: true, feature_dropout: 0.5}
    loss: {name: ce, epochs: 200, patience: 20, lr: 0.003, batch_size: 256, clip: 5}
    scorer: [msp, doc(outputs=softmax), lof]
    threshold: [native, val_ood_f1]
  - {<<: *common, loss: sigmoid, scorer: doc}
  - <<: *common
    encoder: {<<: *encoder, cell: keras_lstm, punctuation: true}
    loss: {name: lmcl, form: authors, keep_epoch: last}
    scorer:
      - lof
      - &mahalanobis {name: gda, ridge: 0, names_class: true}
      - {<<: *mahalanobis, distance: euclidean}

tables:
  - published: {paper: gda, table: 2}
    note: Every seed has the same known classes.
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
