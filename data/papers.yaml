# What the two papers claim and count, and where our runs depart from them. Their result tables
# are in published.csv. A claim's pairs name rows of its suites' tables: each beats those listed.
claims:
  - &kncl
    paper: uninl
    text: KNCL beats CE and SCL under each scorer, as the paper compares them
    suites: &settled [clinc_full, clinc_small]
    pairs:
      MSP / KNCL: [MSP / CE, MSP / SCL]
      LOF / KNCL: [LOF / CE, LOF / SCL]
      GDA / KNCL: [GDA / CE, GDA / SCL]
      KNN / KNCL: [KNN / CE, KNN / SCL]
  - paper: uninl
    text: KNCL beats CE under each scorer, when both are tuned
    suites: clinc_full
    table: clinc_full_control
    pairs:
      MSP / KNCL: MSP / CE
      LOF / KNCL: LOF / CE
      GDA / KNCL: GDA / CE
      KNN / KNCL: KNN / CE
  - &knn
    paper: uninl
    text: KNN beats the other scorers
    suites: *settled
    pairs:
      KNN / CE: [MSP / CE, LOF / CE, GDA / CE]
      KNN / SCL: [MSP / SCL, LOF / SCL, GDA / SCL]
      KNN / KNCL: [MSP / KNCL, LOF / KNCL, GDA / KNCL]
  - &accuracy
    paper: uninl
    text: IND accuracy does not suffer
    suites: *settled
    metric: ind_acc
    kind: same
    pairs:
      KNN / KNCL: [KNN / CE, KNN / SCL]
  - {<<: *kncl, suites: &plain [clinc_full_plain, clinc_small_plain], text: "KNCL beats CE and SCL, under the plain recipe"}
  - {<<: *knn, suites: *plain, text: "KNN beats the other scorers, under the plain recipe"}
  - {<<: *accuracy, suites: *plain, text: "IND accuracy does not suffer, under the plain recipe"}
  - &strategy
    paper: uninl
    text: KNCL then CE is the best strategy
    suites: uninl_strategies
    pairs:
      KNCL+CE: [only KNCL, only CE, CE+KNCL, multitask]
  - {<<: *strategy, suites: uninl_strategies_plain, text: "KNCL then CE is the best strategy, under the plain recipe"}
  - paper: uninl
    text: UniNL beats the BERT baselines
    suites: uninl_bert
    pairs:
      UniNL: [SCL, Energy, ADB, KNN-CL, Feature GDA / SCL]
  - paper: uninl
    text: UniNL beats the BERT baselines, under the plain recipe
    suites: uninl_bert_plain
    pairs:
      UniNL: [SCL, Energy, ADB, KNN-CL]
  - paper: gda
    text: GDA beats every baseline
    suites: gda_table2
    pairs:
      GDA+Mahalanobis distance: [MSP, DOC, DOC(softmax), LOF(softmax), LOF(LMCL)]
  - paper: gda
    text: Mahalanobis beats Euclidean
    suites: gda_table2
    pairs:
      GDA+Mahalanobis distance: GDA+Euclidean distance
  - paper: gda
    text: GDA beats N+1 overall
    suites: gda_supervised
    metric: all_f1
    pairs:
      GDA+Mahalanobis distance: [N+1 classification(2000), N+1 classification(4000)]

speed_claims:
  - {paper: uninl, text: KNN is 14 times faster than GDA, fast: KNN, slow: GDA, factor: 14}

tables:
  - paper: uninl
    table: 1
    departures: MiniLM word vectors in place of GloVe. The recipe follows the lab's earlier code, with a GRU.
  - paper: uninl
    table: 2
    departures: Only BERT's top block trains, with dropout of 0.1 where the paper has 0.5. The contrastive stages are shortened. Our class draws are not the paper's.
  - paper: uninl
    table: 4
    departures: One CPU thread in place of a Tesla T4, and the GRU of the lab's earlier code. Scoring is timed apart from fitting and encoding.
  - paper: uninl
    table: 5
    departures: As for Table 1. The multitask stage runs for 100 epochs, with equal weights on the two losses' means.
  - paper: gda
    table: 2
    departures: MiniLM word vectors in place of GloVe. GDA's threshold is the best on validation. Our class draws are not the paper's, and our ATIS has 17 intents.
  - paper: gda
    table: 3
    departures: As for Table 2. The data set and N+1's schedule are not stated in the paper.

data:
  - paper: uninl
    table: 3
    with_out_of_scope: true
    counts:
      clinc_full: {mean_length: 9, intents: 150, train: 15100, validation: 3100, test: 5500}
      clinc_small: {mean_length: 9, intents: 150, train: 7600, validation: 3100, test: 5500}
      banking: {mean_length: 12, intents: 77, train: 9003, validation: 1000, test: 3080}
      stackoverflow: {mean_length: 10, intents: 20, train: 12000, validation: 2000, test: 6000}
  - paper: gda
    table: 1
    with_out_of_scope: false
    counts:
      snips: {vocabulary: 11241, mean_length: 9, intents: 7, train: 13084, validation: 700, test: 700}
      atis: {vocabulary: 938, mean_length: 11, intents: 18, train: 4978, validation: 500, test: 893}
      clinc_full: {vocabulary: 6240, mean_length: 9, intents: 150, train: 15000, validation: 3000, test: 4500}
      clinc_imbalanced: {vocabulary: 5725, mean_length: 9, intents: 150, train: 10525, validation: 3000, test: 4500}
