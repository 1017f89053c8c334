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
    suites: uninl_control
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
  - {<<: *kncl, suites: uninl_plain, text: "KNCL beats CE and SCL, under the plain recipe"}
  - {<<: *knn, suites: uninl_plain, text: "KNN beats the other scorers, under the plain recipe"}
  - {<<: *accuracy, suites: uninl_plain, text: "IND accuracy does not suffer, under the plain recipe"}
  - paper: uninl
    text: KNCL then CE is the best strategy
    suites: uninl_strategies
    pairs:
      KNCL+CE: [only KNCL, only CE, CE+KNCL, multitask]
  - paper: uninl
    text: UniNL beats the BERT baselines
    suites: uninl_bert
    pairs:
      UniNL: [SCL, Energy, ADB, KNN-CL, Feature GDA / SCL]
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
  - paper: uninl
    text: KNN is 14 times faster than GDA
    suite: timing
    fast: KNN
    slow: GDA
    vectorised: GDA, vectorised
    factor: 14

# What may explain a gap, besides UniNL's operating points. Each cause has a source in a paper or in
# its authors' code, and a stored suite that tries it.
causes:
  - paper: uninl
    table: 2
    methods: [SCL, ADB]
    text: "The threshold: the best IND F1 on validation, which is the rule that the paper states"
    suite: uninl_bert
    instead: {threshold: val_ind_f1}
  - paper: uninl
    table: 2
    methods: KNN-CL
    text: "The threshold: KNN-CL's code shifts it by hand, so ours read at the best one on test"
    suite: uninl_bert
    instead: {threshold: test_oracle}
  - paper: gda
    table: 2
    methods: MSP
    datasets: [clinc_full, clinc_imbalanced]
    text: "The model: the authors' code takes MSP from its margin model"
    suite: gda_table2
    instead: {loss: lmcl}
  - paper: gda
    table: 2
    methods: [MSP, DOC, DOC(softmax), LOF(softmax), LOF(LMCL)]
    datasets: atis
    text: "The class draw: the figure is that of Lin and Xu, whose code keeps the most frequent classes"
    suite: atis_frequent
    instead: {class_draw: most_frequent}
  - &n_plus_one
    paper: gda
    table: 3
    methods: N+1 classification(2000)
    text: "The loss: N+1 on the authors' margin model, the only one in their code"
    suite: gda_n_plus_one
    instead: {loss: "n_plus_one_lmcl(form=authors,keep_epoch=last)"}
  - <<: *n_plus_one
    methods: N+1 classification(4000)
    instead: {loss: n_plus_one_lmcl(ood_rows=4000)}

tables:
  - paper: uninl
    table: 1
    suites: [clinc_full, clinc_small]
    departures: MiniLM word vectors in place of GloVe. The recipe follows the lab's earlier code, with a GRU.
  - paper: uninl
    table: 2
    suites: [uninl_bert_full, uninl_bert]
    departures: Only BERT's top block trains, with dropout of 0.1 where the paper has 0.5. The contrastive stages are shortened. Our class draws are not the paper's.
  - paper: uninl
    table: 4
    suites: timing
    departures: One CPU thread in place of a Tesla T4. The GRU, LOF and GDA are those of the lab's earlier code. Scoring is timed apart from fitting and encoding.
  - paper: uninl
    table: 5
    suites: uninl_strategies
    departures: As for Table 1. The multitask stage runs for 100 epochs, with equal weights on the two losses' means.
  - paper: gda
    table: 2
    suites: gda_table2
    departures: MiniLM word vectors in place of GloVe. The first four rows train on torch's LSTM, and keep their best epoch. Our class draws are not the paper's, and our ATIS has 17 intents.
  - paper: gda
    table: 3
    suites: gda_supervised
    departures: As for Table 2. The paper states neither the data set nor N+1's loss, for which we take cross-entropy.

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
