# The leaderboard's sum, whose form sum_search.yaml chose. To ship it: `export top_recipe --data FILE`.
# It is for English, and for some thousands of rows, since it fits a covariance of 768 dimensions.
name: top_recipe
title: The leaderboard's sum on CLINC-Full
seeds: [0]

cells:
  dataset: clinc_full
  encoder:
    name: joined
    label: MPNet + characters
    of:
      - {name: transformer, model: sentence-transformers/all-mpnet-base-v2, pooling: auto, trainable_layers: 0}
      - char_tfidf
  loss: logistic
  scorer:
    name: sum
    label: sum
    of:
      - {name: nnguide, k: 5, confidence: max_logit, weighted: false}
      - {name: relative_mahalanobis, dense_only: true}

tables:
  - note: A seed changes only the order of the classes, so one is all.
    row_notes:
      text: Designed with this test set in view.
      cells: {encoder: MPNet + characters}
    metrics: [ind_acc, ood_recall, ood_f1, auroc]
