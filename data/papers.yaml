# What the two papers claim and count, and which suites answer them. Their result tables
# are in published.csv. A claim's pairs name rows of its suites' tables: each beats those listed.
claims:
  - &kncl
    paper: uninl
    text: KNCL beats CE and SCL under each scorer
    suites: &settled [clinc_full, clinc_small]
    pairs: &kncl_pairs
      MSP / KNCL: [MSP / CE, MSP / SCL]
      LOF / KNCL: [LOF / CE, LOF / SCL]
      GDA / KNCL: [GDA / CE, GDA / SCL]
      KNN / KNCL: [KNN / CE, KNN / SCL]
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
      GDA+Mahalanobis distance: &baselines [MSP, DOC, DOC(softmax), LOF(softmax), LOF(LMCL)]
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
  # The same claims, under a study's conditions.
  - paper: uninl
    text: KNCL beats CE under each scorer, when both are tuned
    suites: uninl_control
    pairs:
      MSP / KNCL: MSP / CE
      LOF / KNCL: LOF / CE
      GDA / KNCL: GDA / CE
      KNN / KNCL: KNN / CE
  - {<<: *kncl, suites: uninl_plain, text: "KNCL beats CE and SCL, under the plain recipe"}
  - {<<: *knn, suites: uninl_plain, text: "KNN beats the other scorers, under the plain recipe"}
  - {<<: *accuracy, suites: uninl_plain, text: "IND accuracy does not suffer, under the plain recipe"}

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
    methods: *baselines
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
    headline:
      name: uninl_table1
      title: "UniNL's Table 1: scorers and losses on a recurrent encoder"
      corner: Detection / training
      marks: *kncl_pairs
      rivals: both CE and SCL under the same scorer
  - paper: uninl
    table: 2
    suites: uninl_bert
    headline:
      name: uninl_table2
      title: "UniNL's Table 2: against other methods on BERT"
      corner: Model
      marks: {UniNL: [SCL, Energy, ADB, KNN-CL]}
      rivals: all four other models
  - paper: gda
    table: 2
    suites: gda_table2
    headline:
      name: gda_table2_paper
      title: "The GDA paper's Table 2: OOD F1 by the share of known intents"
      marks:
        GDA+Euclidean distance: *baselines
        GDA+Mahalanobis distance: *baselines
      rivals: all five baselines
  - paper: uninl
    table: 4
    suites: timing
    headline: {name: uninl_table4, title: "UniNL's Table 4: seconds to train and to score"}
  - {paper: uninl, table: 5, suites: uninl_strategies}
  - {paper: gda, table: 3, suites: gda_supervised}

nearer_suites: {uninl_bert: uninl_bert_full}

terms:
  - "A threshold rule says where a score rejects a row. val_ind_f1 and val_ood_f1 take the cut with
    the best IND or OOD F1 on validation rows, some of which are OOD. native is the method's own cut.
    ind_quantile and by_intents reject a fixed share of in-domain validation rows."
  - A table on equal footing gives all its rows one threshold rule, where the paper gives each its own.
  - The plain recipe is UniNL's text alone, without the choices that we take from its lab's earlier code.
  - Eq. 1 is the margin loss that the GDA paper prints. Its authors' code computes another.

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
