# The public data sets. Each file is fetched from `address` and checked against its SHA-256.
# `counts` are ours, made by `benchmark.data.catalogue.recount`.

clinc_full:
  title: CLINC-Full
  has_domains: true
  layout: clinc
  folder: clinc
  address: https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data
  files:
    data_full.json: 36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0
  licence: CC BY 3.0
  credit: Larson et al., 2019
  paper: larson2019clinc
  counts:
    intents: 150
    train: 15000
    validation: 3000
    test: 4500
    out_of_scope: [100, 100, 1000]
    vocabulary: 5863
    mean_length: 8.3
    test_in_train: 19

clinc_small:
  title: CLINC-Small
  has_domains: true
  layout: clinc
  folder: clinc
  address: https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data
  files:
    data_small.json: 050e17476e6b4fa88f8518edaf09921c8f5e3a86dc8b63615361102a20b2ac01
  licence: CC BY 3.0
  credit: Larson et al., 2019
  paper: larson2019clinc
  counts:
    intents: 150
    train: 7500
    validation: 3000
    test: 4500
    out_of_scope: [100, 100, 1000]
    vocabulary: 4164
    mean_length: 8.3
    test_in_train: 9

clinc_imbalanced:
  title: CLINC-Imbal
  has_domains: true
  layout: clinc
  folder: clinc
  address: https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data
  files:
    data_imbalanced.json: 4886730b20c51eece26aa392ecae2717bfe9908680419e96255351c6148eb4cc
  licence: CC BY 3.0
  credit: Larson et al., 2019
  paper: larson2019clinc
  counts:
    intents: 150
    train: 10525
    validation: 3000
    test: 4500
    out_of_scope: [100, 100, 1000]
    vocabulary: 5038
    mean_length: 8.3
    test_in_train: 13

clinc_plus:
  title: CLINC-Plus
  has_domains: true
  layout: clinc
  folder: clinc
  address: https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data
  files:
    data_oos_plus.json: bfcca9ae515623541dc1983c94c4ed7cae9d26b42ae47d74b972e51bb6f7a21f
  licence: CC BY 3.0
  credit: Larson et al., 2019
  paper: larson2019clinc
  counts:
    intents: 150
    train: 15000
    validation: 3000
    test: 4500
    out_of_scope: [250, 100, 1000]
    vocabulary: 5863
    mean_length: 8.3
    test_in_train: 19

clinc_oos:
  title: CLINC-OOS
  has_domains: true
  layout: clinc_oos
  folder: clinc
  address: https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data
  files:
    data_full.json: 36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0
  licence: CC BY 3.0
  credit: Larson et al., 2019; split by Zhang et al., 2021
  paper: larson2019clinc
  counts:
    intents: 150
    train: 15000
    validation: 3000
    test: 4500
    out_of_scope: [0, 0, 1200]
    vocabulary: 5863
    mean_length: 8.3
    test_in_train: 19

banking:
  title: Banking
  layout: tsv
  folder: banking
  address: https://raw.githubusercontent.com/thuiar/TEXTOIR/82212b003c8703c3eb7c293afde7e924240f819f/data/banking
  files:
    train.tsv: ed07418e59a34b76baad3dc697f3ede12139cd8f56e7a746fb38ab78d2b4d196
    dev.tsv: b808b9f0b01574ca30d233fa690f43b8c44899a0ce1a737be66b06e1132802a7
    test.tsv: 684f0b9df082f50ae78243fd56b99d5c8f7debbbfb7086d6df9c5d08ced7d574
  licence: CC BY 4.0
  credit: Casanueva et al., 2020; split by Zhang et al., 2021
  paper: casanueva2020banking
  counts:
    intents: 77
    train: 9003
    validation: 1000
    test: 3080
    out_of_scope: [0, 0, 0]
    vocabulary: 3956
    mean_length: 11.9
    test_in_train: 24

stackoverflow:
  title: StackOverflow
  layout: tsv
  folder: stackoverflow
  address: https://raw.githubusercontent.com/thuiar/TEXTOIR/82212b003c8703c3eb7c293afde7e924240f819f/data/stackoverflow
  files:
    train.tsv: b3e51761676a93b71bd4572c6f5789693a885d2ea001601c014fdf3f3d85800b
    dev.tsv: 5d254ef1e451ca1800002e9c8b6bcd5934346830f74a52f661c76d26ae84ede5
    test.tsv: cb32a79f7aa316c67742d3df534a45775961446eda09627081baa06099095a74
  licence: none stated; the posts are CC BY-SA
  credit: Xu et al., 2015; split by Zhang et al., 2021
  paper: xu2015stackoverflow
  counts:
    intents: 20
    train: 12000
    validation: 2000
    test: 6000
    out_of_scope: [0, 0, 0]
    vocabulary: 13696
    mean_length: 8.3
    test_in_train: 6

snips:
  title: SNIPS
  layout: lines
  folder: snips
  address: https://raw.githubusercontent.com/pris-nlp/Generative_distance-based_OOD/76870b7731ae276eaa8dd779dedd6952b9b90151/data/SNIPS
  files:
    train.seq.in: 04ad1e3f2121d83c6478f9a4b17d2dbdc21d06d6127f73cb7af835ed733f9855
    train.label: bfd7df6cf9dd76c5da5d8b61bc85f90386197bdd3d7510c1d324c051537b962f
    valid.seq.in: 64e0f6d8ad8aab3a3828164d7d53731a0993d3ca1aed437ceaca6d3d568d410e
    valid.label: 9c1dd041216f647bcfca838aaf1a48eb5781e4404256d31ff07cd38a5436c52f
    test.seq.in: c1e341173fcea2951a8ca371956a6f81c76de87b9583c62eb87edd6158fa3a7c
    test.label: 37a26da3ad079bb41c42c85a3a8f827eb47efec4c5917ce5d08f4b2736e4f830
  licence: CC0; its makers ask to be cited
  credit: Coucke et al., 2018; split by Goo et al., 2018
  paper: coucke2018snips
  counts:
    intents: 7
    train: 13084
    validation: 700
    test: 700
    out_of_scope: [0, 0, 0]
    vocabulary: 11418
    mean_length: 9.0
    test_in_train: 26

atis:
  title: ATIS
  layout: lines
  folder: atis
  address: https://raw.githubusercontent.com/pris-nlp/Generative_distance-based_OOD/76870b7731ae276eaa8dd779dedd6952b9b90151/data/ATIS
  files:
    train.seq.in: 57b153ba4461c3a5792face1f09685dbfb2796288ea966476540cdb4a27363ae
    train.label: 09ac580588d408bc401bb801eca6c32ef4b9141a3b4d5cf6e110e53e53be2264
    valid.seq.in: c7435b96e7948393608c34819628e863c5338f11ca68e8f896d2cc041d8e17f8
    valid.label: ec93fe3541ed858fb62e6c32897770509c3f4800f3c65fd1cbf2f29314d5e1b0
    test.seq.in: 4b2119fc59c37f9398c6605db435d4f467505009e6ee3e5af04fed09f39dc397
    test.label: 5e2fb0838706e56e2fe5b321eff0493efe624a54e6290b5b1f7bd4c0b28175ca
  licence: LDC agreement; no redistribution
  credit: Hemphill et al., 1990; Tür et al., 2010
  paper: hemphill1990atis
  notice: this set is under an LDC agreement. Check that it covers your use, and do not pass the files on
  counts:
    intents: 17
    train: 4478
    validation: 500
    test: 893
    out_of_scope: [0, 0, 0]
    vocabulary: 867
    mean_length: 11.3
    test_in_train: 13

sofmattress:
  title: SOFMattress
  layout: hint3
  folder: hint3
  address: https://raw.githubusercontent.com/hellohaptik/HINT3/99965c892ea9a6801a87083d3861b0b04c91a4e7/dataset/v1
  files:
    sofmattress_train.csv: 0addf4dc4b9df1e71509da5318d5a9f6e9a5d6eb98b9584d55cab3da7badf4b1
    sofmattress_test.csv: 8d36c0e5d49225f07b8cf5ee582e0a083479af97cbd612e104099176a9648043
  masked_files:
    sofmattress_test.csv: 0ccd625f2cb0838acd0fcb3057bd389853706a9a58e4bf5ada3a7741446f535a
  subfolders:
    sofmattress_train.csv: train
    sofmattress_test.csv: test
  licence: ODbL
  credit: Arora et al., 2020 (HINT3, v1)
  paper: arora2020hint3
  counts:
    intents: 21
    train: 328
    validation: 0
    test: 231
    out_of_scope: [0, 0, 166]
    vocabulary: 311
    mean_length: 4.2
    test_in_train: 0

curekart:
  title: Curekart
  layout: hint3
  folder: hint3
  address: https://raw.githubusercontent.com/hellohaptik/HINT3/99965c892ea9a6801a87083d3861b0b04c91a4e7/dataset/v1
  files:
    curekart_train.csv: f5dd24f36db6ee00524a6626200a26855139671c641227dff3adaca0c7ac652a
    curekart_test.csv: 19173881f51949b81d06f6df2ce4561fdf42b3bfaaafd47410042e99c59d0cfd
  masked_files:
    curekart_test.csv: 1b2cdecd33b9817ac901e8334bbe3caae399567f9a0272c4a7080f843858b87c
  subfolders:
    curekart_train.csv: train
    curekart_test.csv: test
  licence: ODbL
  credit: Arora et al., 2020 (HINT3, v1)
  paper: arora2020hint3
  counts:
    intents: 28
    train: 600
    validation: 0
    test: 452
    out_of_scope: [0, 0, 539]
    vocabulary: 693
    mean_length: 6.0
    test_in_train: 8

powerplay11:
  title: Powerplay11
  layout: hint3
  folder: hint3
  address: https://raw.githubusercontent.com/hellohaptik/HINT3/99965c892ea9a6801a87083d3861b0b04c91a4e7/dataset/v1
  files:
    powerplay11_train.csv: af230d4aa97e2c01ac378222d3e466b9fddc48c4190bcc30e345e4ca85bf6517
    powerplay11_test.csv: 1a4bde924f924342f405ebdd468bbfb2955e76f2f63ec14efbf7bccf6b0eb485
  subfolders:
    powerplay11_train.csv: train
    powerplay11_test.csv: test
  licence: ODbL
  credit: Arora et al., 2020 (HINT3, v1)
  paper: arora2020hint3
  notice: Its rows hold people's names. Don't publish them.
  counts:
    intents: 59
    train: 471
    validation: 0
    test: 275
    out_of_scope: [0, 0, 708]
    vocabulary: 410
    mean_length: 4.9
    test_in_train: 1

banking_oos:
  title: Banking-OOS
  layout: near_and_far
  folder: banking_oos
  address: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77-OOS
  files:
    train/seq.in: 5ba97261ce844b33e85b2af8f271927699f2ab3d79f99daac074d22abd79453d
    train/label: b4cfaddcc42b3fab9668972a0060753c692285dc8dff552c9fa779c428775370
    valid/seq.in: 5dcde9139ca2134514ebfd7a6349a5173a8381d2502e67691a5f20b56cfa3af4
    valid/label: 80dc3cae40e49d97d36ef192d79ef1d3bdea242c5ff80954cdd9fc982096dcbe
    test/seq.in: dc38952ebf63fcb1cdde63bd4fcd5cdf064cafa44fe4d13ab240640b4f06c5ca
    test/label: 8109bbb25c13d3ce28c6c9dd819dbba0e008e6726e707446b752004f2fceb33d
    id-oos/valid/seq.in: 859a89edce0e726fc914e1bc20c3405cb3393cedc956a66959c62353e05f076a
    id-oos/valid/label: 43de2d0f989003ddb89a7372a1ccb46a5411affd1ba2ab56b6a3ccc64a31379e
    id-oos/test/seq.in: faeeb6fa5c97b249f234d2f468d37fe90a94ffdab5fa2812ad00ca201721f11c
    id-oos/test/label: 271824cddfe249fccc267eedf927b4297cb25819828445932e729bddfd3d241c
    ood-oos/valid/seq.in: d1e14f587ab3a090392072be5a3dcf4255b8fbc0f85970f7e684db3ba6e84ccc
    ood-oos/valid/label: 1c6451b4179275857f2b21d73214035c6c735bde699322e75f07d0379ac6ca14
    ood-oos/test/seq.in: 5602a8ce5239fe5f44d121f3b56c7bd42345ca60fa52c1f696b98ced108fc0d2
    ood-oos/test/label: 76511ff731744ba700867c09ce1d07661ee5266c6ea269b2209f4310555d68b1
  licence: none stated; made from Banking77 (CC BY 4.0) and CLINC (CC BY 3.0)
  credit: Zhang et al., 2022, from the rows of Casanueva et al., 2020, and Larson et al., 2019
  paper: zhang2022oos
  ood_sets: [near, far]
  counts:
    intents: 50
    train: 5905
    validation: 1506
    test: 2000
    out_of_scope: [0, 730, 2080]
    vocabulary: 3277
    mean_length: 12.8
    test_in_train: 11

clinc_banking:
  title: CLINC-Banking
  layout: near_and_far
  folder: clinc_banking
  address: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC-Single-Domain-OOS/banking
  files:
    train/seq.in: db9512614fb810c05ca33031b9f24cef7e78391ff3e492c2ac68c7f4c95bc3f0
    train/label: c1c0c5bd70844c65891178fd414ba1dabf28cbde8a493b559f4e0bcf6b48e5ed
    valid/seq.in: 78aa35b1379358522b4bad813593a7a4576a8281da98b1ea6f672f4b0a9e13a2
    valid/label: c1c0c5bd70844c65891178fd414ba1dabf28cbde8a493b559f4e0bcf6b48e5ed
    test/seq.in: 99b1759810aa54784361d5a0aa028535d24a3587d348a5c19c8e85b78505a85b
    test/label: c1c0c5bd70844c65891178fd414ba1dabf28cbde8a493b559f4e0bcf6b48e5ed
    id-oos/valid/seq.in: 4c1fd090275df5a2baf0f3ce1912d138bd02eba1a04e86433eca28e4a10af293
    id-oos/valid/label: efba9fa2ca8818c41525a788c0005272eee15d272e30b87bc738a3b20cb72b38
    id-oos/test/seq.in: b8c3c07232cd74669e531805c389c7b5e31b0de58cea436ec5d82e1a25ea0645
    id-oos/test/label: d9a8dbe23b9f24d2f67c534a8e7a772b2d76172ba70907c6f7f9d09bd7f55db9
    ood-oos/valid/seq.in: d1e14f587ab3a090392072be5a3dcf4255b8fbc0f85970f7e684db3ba6e84ccc
    ood-oos/valid/label: 1c6451b4179275857f2b21d73214035c6c735bde699322e75f07d0379ac6ca14
    ood-oos/test/seq.in: 5602a8ce5239fe5f44d121f3b56c7bd42345ca60fa52c1f696b98ced108fc0d2
    ood-oos/test/label: 76511ff731744ba700867c09ce1d07661ee5266c6ea269b2209f4310555d68b1
  licence: none stated; made from CLINC (CC BY 3.0)
  credit: Zhang et al., 2022, from the rows of Larson et al., 2019
  paper: zhang2022oos
  ood_sets: [near, far]
  counts:
    intents: 10
    train: 500
    validation: 500
    test: 500
    out_of_scope: [0, 600, 1350]
    vocabulary: 538
    mean_length: 9.4
    test_in_train: 0

clinc_credit_cards:
  title: CLINC-Credit cards
  layout: near_and_far
  folder: clinc_credit_cards
  address: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC-Single-Domain-OOS/credit_cards
  files:
    train/seq.in: dcf439829eb88c73c8060fbb5ae1e0c23e4be7da36a7268a55f786f6187f0bf0
    train/label: ddd52397e552fd37d31a492971843d5d9bcb754dbe1fa8c9782f53fac82a620f
    valid/seq.in: dee05eaadc3c0b629764e56aca339e763879f40f119aa001796f115f753f92a3
    valid/label: ddd52397e552fd37d31a492971843d5d9bcb754dbe1fa8c9782f53fac82a620f
    test/seq.in: 2a161f5e27118fda20e59964f59d85528bfd78e2010eb3644a315eded11a23a2
    test/label: ddd52397e552fd37d31a492971843d5d9bcb754dbe1fa8c9782f53fac82a620f
    id-oos/valid/seq.in: 283fa9237713bbf495000019d03072f195f0b54e573a4a44c9adf5a31e65b643
    id-oos/valid/label: efba9fa2ca8818c41525a788c0005272eee15d272e30b87bc738a3b20cb72b38
    id-oos/test/seq.in: de395dd624b212645b0de9f1f6e2e635c8768cc75292c7284b34341e6077951b
    id-oos/test/label: d9a8dbe23b9f24d2f67c534a8e7a772b2d76172ba70907c6f7f9d09bd7f55db9
    ood-oos/valid/seq.in: d1e14f587ab3a090392072be5a3dcf4255b8fbc0f85970f7e684db3ba6e84ccc
    ood-oos/valid/label: 1c6451b4179275857f2b21d73214035c6c735bde699322e75f07d0379ac6ca14
    ood-oos/test/seq.in: 5602a8ce5239fe5f44d121f3b56c7bd42345ca60fa52c1f696b98ced108fc0d2
    ood-oos/test/label: 76511ff731744ba700867c09ce1d07661ee5266c6ea269b2209f4310555d68b1
  licence: none stated; made from CLINC (CC BY 3.0)
  credit: Zhang et al., 2022, from the rows of Larson et al., 2019
  paper: zhang2022oos
  ood_sets: [near, far]
  counts:
    intents: 10
    train: 500
    validation: 500
    test: 500
    out_of_scope: [0, 600, 1350]
    vocabulary: 503
    mean_length: 9.5
    test_in_train: 0

xsid_de:
  title: xSID German
  layout: xsid
  folder: xsid
  address: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7
  files:
    de.valid.conll: 36fa82c92a5da4b53330d38f5f0c4b80b9cdafe8b0a320d4baab6e2de8f63ef8
    de.test.conll: 3940bd10101babf1c29ae238d2c788a91e4b25b9dbd5b7a162de52cab552354b
  licence: CC BY-SA 4.0
  credit: van der Goot et al., 2021 (xSID 0.7)
  paper: vandergoot2021xsid
  language: de
  counts:
    intents: 15
    train: 300
    validation: 0
    test: 500
    out_of_scope: [0, 0, 0]
    vocabulary: 732
    mean_length: 7.3
    test_in_train: 70

xsid_ar:
  title: xSID Arabic
  layout: xsid
  folder: xsid
  address: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7
  files:
    ar.valid.conll: b06a509a5bcec84c68825c6e595890ff9a2a4b16e790bdd853d160323545d689
    ar.test.conll: 3153e7b07c6e73e5641eca5813ce1fa81b746428d1c4078829a9c009627a770a
  licence: CC BY-SA 4.0
  credit: van der Goot et al., 2021 (xSID 0.7)
  paper: vandergoot2021xsid
  language: ar
  counts:
    intents: 15
    train: 300
    validation: 0
    test: 500
    out_of_scope: [0, 0, 0]
    vocabulary: 787
    mean_length: 7.0
    test_in_train: 70

xsid_zh:
  title: xSID Chinese
  layout: xsid
  folder: xsid
  address: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7
  files:
    zh.valid.conll: 1b04574369210b6b652e2a5fc1a0fec86e66462988ae54b200b2fea0825a4b93
    zh.test.conll: a5f03ff29b9fbf63be8b8001376b9bcf955081fe9967aa2d496e2985a5536e41
  licence: CC BY-SA 4.0
  credit: van der Goot et al., 2021 (xSID 0.7)
  paper: vandergoot2021xsid
  language: zh
  counts:
    intents: 15
    train: 300
    validation: 0
    test: 500
    out_of_scope: [0, 0, 0]
    vocabulary: 697
    mean_length: 5.1
    test_in_train: 71
