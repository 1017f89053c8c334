# What the default detector makes of texts that its encoder misreads. The files in data/behaviour are
# model-written and model-labelled, and were written to show these faults.
name: behaviour
title: What the encoder misses
seeds: [0]

cells:
  - &default
    dataset:
      - {label: Plain requests, joined: [behaviour/shop, behaviour/shop_control_queries]}
      - {label: Refusals, joined: [behaviour/courtesy_shop, behaviour/negation_queries]}
      - {label: E-mails with a quoted thread, joined: [behaviour/shop, behaviour/email_quoted_queries]}
      - {label: E-mails with a signature, joined: [behaviour/shop, behaviour/email_signature_queries]}
      - {label: Opposites with no intent, joined: [behaviour/shop, behaviour/opposite_untrained_queries]}
      - {label: Opposites that are both intents, joined: [behaviour/home, behaviour/opposite_trained_queries, behaviour/off_topic_queries]}
      - {label: Questions about a state, joined: [behaviour/home, behaviour/state_question_queries]}
      - {label: Directions, joined: [behaviour/direction, behaviour/direction_queries, behaviour/off_topic_queries]}
      - {label: Misheard commands, joined: [behaviour/home, behaviour/misheard_queries, behaviour/off_topic_queries]}
      - {label: Names from many languages, joined: [behaviour/shop, behaviour/name_queries, behaviour/off_topic_queries]}
      - {label: Gibberish, joined: [behaviour/shop, behaviour/gibberish_queries]}
    calibration: cross
    encoder:
      - &tidy
        name: joined
        label: Default
        tidy: true
        of:
          - {name: transformer, model: sentence-transformers/all-MiniLM-L6-v2, pooling: auto, trainable_layers: 0}
          - char_tfidf
      - {<<: *tidy, tidy: false, label: Without tidying}
    loss: logistic
    scorer: {name: nnguide, k: 3, confidence: max_logit, weighted: false, approximate_above: 20000, label: nnguide}
    threshold: {name: ind_quantile, balanced: true}
  - <<: *default
    dataset:
      - {label: One intent, joined: [behaviour/one_intent, behaviour/one_intent_queries]}
      - {label: 'Two intents, and near queries', joined: [behaviour/two_intents, behaviour/two_intents_log]}
    scorer: {name: knn, k: 3, approximate_above: 20000, label: knn}

tables:
  - note: >-
      The files have 10 to 127 model-written queries each, so the figures give a direction and are no
      rates. A file with no out-of-scope query gets ten off-topic ones. The rules for refusals, questions
      and e-mails were written with these files in view, and are off without tidying. The recipe for one or two
      intents, and its bound, were chosen with them in view too.
    rows: [dataset]
    columns: encoder
    metrics: [ind_acc, ood_recall]
