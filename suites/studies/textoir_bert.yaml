name: textoir_bert
title: Six of TEXTOIR's methods on BERT's top block
seeds: [0, 1, 2]

cells:
  - <<: &setting {dataset: banking, known_ratio: 0.25, threshold: [native, by_intents]}
    encoder: &tanh
      {name: transformer, model: google-bert/bert-base-uncased, trainable_layers: 1, pooling: cls, dense: tanh}
    loss: &stage {name: ce, lr: 0.0001, batch_size: 64, epochs: 20, patience: 3}
    scorer: [msp, openmax, mdf]
  - {<<: *setting, encoder: *tanh, loss: {<<: *stage, name: arpl}, scorer: msp}
  - {<<: *setting, encoder: &relu {<<: *tanh, dense: relu}, loss: {<<: *stage, name: da_adb}, scorer: adb}
  # Without `normalize`, SEG's features collapse, and its all-class F1 on validation is under 2.
  - {<<: *setting, encoder: {<<: *relu, normalize: true}, loss: {<<: *stage, name: seg}, scorer: lof}
  - <<: *setting
    encoder: {<<: *tanh, dense: linear, dropout: 0}
    loss: {<<: *stage, name: k_plus_one}
    scorer: n_plus_one

tables:
  - published: {paper: textoir}
    note: >-
      We pool by [CLS], which is seven times cheaper than TEXTOIR's mean, and train for at most 20
      epochs at a rate of 0.0001, where it has 100 at 0.00002. SEG's pooled vector has unit length.
      TEXTOIR's figures come from code with faults that ours leaves out. MSP is there to compare
      the models: it shares OpenMax's.
    metrics: [all_f1, ind_f1, ood_f1, false_rejects]
    baseline: DA-ADB
    where: {threshold: native}
    equal_footing: by_intents
    rows:
      MSP: {loss: ce, scorer: msp}
      OpenMax: {scorer: openmax}
      SEG: {loss: seg}
      (K+1)-way: {loss: k_plus_one}
      MDF: {scorer: mdf}
      ARPL: {loss: arpl}
      DA-ADB: {loss: da_adb}
