# What a labelled log gives the default detector, on three real bots (Arora et al., 2020). Each seed
# halves a bot's traffic: some rows of one half are labelled, and the other half is the test.
name: traffic
title: Learning from labelled traffic
seeds: [0, 1, 2]

cells:
  dataset: [sofmattress, curekart, powerplay11]
  calibration:
    - traffic(rows=50,trains=false)
    - traffic(rows=50)
    - traffic(rows=100,trains=false)
    - traffic(rows=100)
    - traffic(rows=200,trains=false)
    - traffic(rows=200)
    - traffic(trains=false)
    - traffic
  encoder:
    name: joined
    label: MiniLM + characters
    tidy: true
    of:
      - {name: transformer, model: sentence-transformers/all-MiniLM-L6-v2, pooling: auto, trainable_layers: 0}
      - char_tfidf
  loss: logistic
  scorer: {name: nnguide, k: 3, confidence: max_logit, weighted: false, approximate_above: 20000, label: nnguide}
  threshold: [ind_quantile, test_deciles]

tables:
  - note: >-
      The budget is 5%. Half of SOFMattress's traffic is about 200 rows, and half of the others' about
      500. A seed whose log has under 19 in-scope rows sets no threshold.
    row_notes: &in_view
      text: Its prototypes had the traffic of all three bots in view.
      cells: {encoder: MiniLM + characters}
    where: {threshold: ind_quantile}
    columns: dataset
    metrics: [false_rejects, ood_recall, mcc, auroc]
    baseline: All rows, calibrate
    rows: &rows
      50 rows, calibrate: {calibration: "traffic(rows=50,trains=false)"}
      50 rows, export: {calibration: "traffic(rows=50)"}
      100 rows, calibrate: {calibration: "traffic(rows=100,trains=false)"}
      100 rows, export: {calibration: "traffic(rows=100)"}
      200 rows, calibrate: {calibration: "traffic(rows=200,trains=false)"}
      200 rows, export: {calibration: "traffic(rows=200)"}
      All rows, calibrate: {calibration: "traffic(trains=false)"}
      All rows, export: {calibration: traffic}
  - name: traffic_best_cut
    title: Learning from labelled traffic, at the best of nine cuts
    row_notes: *in_view
    where: {threshold: test_deciles}
    columns: dataset
    metrics: mcc
    rows: *rows
