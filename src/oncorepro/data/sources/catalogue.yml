# Every cohort and knowledge base that `oncorepro data` can fetch, and the cohorts of each chapter.
#
#   source     geo, gdc, toil or nci60: the loader
#   scale      of the deposited values; left out where it is not known, and then read from them
#   group      the field to read (`from`) and a pattern for each group. The first pattern that
#              matches the whole field wins, and a sample that matches none is dropped.
#   patient    the field and the pattern to find in it, less any match of `remove`;
#              or `neighbours`, where each two consecutive accessions are a pair
#   paired     keep only the patients who gave both a tumour and a normal
#   columns    fields to keep, under our names; `codes` says what the words in one mean
#   clinical   a sheet whose `key` column (by default the first) matches the samples' `join`;
#              a patient who is not in it is dropped
#   expect     the cohort's counts. Within a tenth of them it is used as a part; past that, refused.
#   at_least   95% of the count in a neighbouring release, where the exact one is not known

cohorts:
  GSE19826:
    source: geo
    title: Gastric tumour and normal pairs, Affymetrix U133 Plus 2
    scale: linear
    group: {from: tissue type, tumor: gastric cancer tissue, normal: noncancer tissue}
    patient: {from: title, pattern: 'CB\d+-\d+'}
    expect: {tumor: 12, normal: 12, pairs: 12}
    note: The 12 pairs, without the three unpaired normals.
  GSE27342:
    source: geo
    title: Gastric tumour and normal pairs, Affymetrix Exon 1.0 ST
    group: {from: tissue, tumor: gastric cancer tissue, normal: normal gastric tissue}
    patient: {from: title, pattern: '(?<=patient )\w+'}
    expect: {tumor: 80, normal: 80, pairs: 80}
  GSE29272:
    source: geo
    title: Gastric tumour and normal pairs, Affymetrix U133A
    group: {from: source_name, tumor: tumor tissue.*, normal: .+}
    patient: {from: title, pattern: 'TY[BC]\d+'}
    expect: {tumor: 134, normal: 134, pairs: 134}
  GSE54129:
    source: geo
    title: Gastric tumours and normals, Affymetrix U133 Plus 2
    scale: log2
    group: {from: tissue, tumor: gastric cancer tumor.*, normal: normal.*}
    expect: {tumor: 111, normal: 21}
  GSE66229:
    source: geo
    title: ACRG gastric tumour and normal pairs
    scale: log10
    group: {from: tissue, tumor: gastric tumor, normal: normal gastric tissue}
    patient: {from: title, pattern: '\d+'}
    paired: true
    clinical: &acrg
      url: &oh2018 https://media.springernature.com/original/springer-static/esm/art%3A10.1038%2Fs41467-018-04179-8/MediaObjects/41467_2018_4179_MOESM5_ESM.xlsx
      sha256: &oh2018-sha256 516bd4960c60a6cdea5931b66e40f2fa738650e67c00974066bf41b7ae560281
      sheet: ACRG
      key: GEO_ID
      join: sample
      columns: {os_months: OS.m, os_event: Death, stage: Stage, age: age, sex: sex}
    expect: {tumor: 98, normal: 98, pairs: 98}
    note: The pairs only. Its tumours are also in GSE62254.
  GSE33335:
    source: geo
    title: Gastric tumour and normal pairs, Affymetrix Exon 1.0 ST
    scale: log2
    group: {from: title, tumor: '.*T\]', normal: '.*N\]'}
    patient: {from: title, pattern: '(?<=\[)\d+'}
    expect: {tumor: 25, normal: 25, pairs: 25}
  GSE65801:
    source: geo
    title: Gastric tumour and normal pairs, Agilent
    group: {from: tissue, tumor: gastric tumor, normal: normal gastric tissue}
    patient: neighbours
    expect: {tumor: 32, normal: 32, pairs: 32}
  GSE79973:
    source: geo
    title: Gastric tumour and normal pairs, Affymetrix U133 Plus 2
    group: {from: source_name, tumor: gastric adenocarcinoma, normal: gastric mucosa}
    patient: neighbours
    expect: {tumor: 10, normal: 10, pairs: 10}
    note: One pair (GSM2109548, GSM2109549) looks swapped; labels are as deposited.
  GSE118916:
    source: geo
    title: Gastric tumours and normals
    group: {from: source_name, tumor: human gastric tumor, normal: human normal stomach tissue}
    expect: {tumor: 15, normal: 15}
  GSE62254:
    source: geo
    title: ACRG gastric cancers
    scale: log10
    group: {from: sample, tumor: .+}
    patient: {from: title, pattern: '\d+'}
    clinical: *acrg
    expect: {tumor: 300, deaths: 152}
  GSE15459:
    source: geo
    title: Singapore gastric cancers
    scale: linear
    group: {from: sample, tumor: .+}
    clinical:
      url: https://ftp.ncbi.nlm.nih.gov/geo/series/GSE15nnn/GSE15459/suppl/GSE15459_outcome.xls
      key: GSM ID
      join: sample
      columns:
        os_months: Overall.Survival (Months)**
        os_event: Outcome (1=dead)
        stage: Stage
        age: Age_at_surgery
        sex: Gender
    expect: {tumor: 192, deaths: 95}
  GSE26901:
    source: geo
    title: KUCM gastric cancers, Illumina HT-12
    scale: log2
    group: {from: sample, tumor: .+}
    patient: {from: title, pattern: 'KS_?\d+', remove: _}
    clinical:
      url: *oh2018
      sha256: *oh2018-sha256
      sheet: KUCM
      key: Patients_ID
      join: patient
      columns: {os_months: OS.m, os_event: "Death (1=yes, 0=no)", stage: AJCC.stage, age: Age, sex: Sex}
    expect: {tumor: 109, deaths: 55}
  GSE13861:
    source: geo
    title: YUHS gastric cancers, Illumina WG-6
    group: {from: characteristics, tumor: "(.*; )?gastric adenocarcinoma(; .*)?"}
    patient: {from: title, pattern: "YG[0-9A-Za-z]+", remove: V3}
    clinical:
      url: *oh2018
      sha256: *oh2018-sha256
      sheet: YUHS
      join: patient
      columns: {os_months: OS.m, os_event: "Death (1=yes, 0=no)", stage: AJCC6, age: Age, sex: Sex}
    expect: {tumor: 65}
  GSE4183:
    source: geo
    title: Colorectal cancer biopsies, Affymetrix U133 Plus 2
    group: {from: sample, tumor: 'GSM95(49[6-9]|50\d|510)', normal: "GSM954(7[3-9]|80)"}
    expect: {tumor: 15, normal: 8}
    note: The carcinoma and normal arrays only.
  GSE17536:
    source: geo
    title: Moffitt colon cancers
    group: {from: sample, tumor: .+}
    columns:
      os_months: overall survival follow-up time
      os_event: overall_event (death from any cause)
      rfs_months: dfs_time
      rfs_event: dfs_event (disease free survival; cancer recurrence)
      stage: ajcc_stage
      age: age
      sex: gender
    codes:
      os_event: {death: 1, no death: 0}
      rfs_event: {recurrence: 1, no recurrence: 0}
    expect: {tumor: 177, deaths: 73}
  GSE15709:
    source: geo
    title: A2780 ovarian cells, parental and cisplatin-resistant
    platform: GPL570
    scale: linear
    group: {from: cell line, sensitive: parental A2780, resistant: Round5 A2780}
    constants: {cell_line: A2780}
    expect: {sensitive: 5, resistant: 5}
    note: Five replicates of each state of one cell line.
  TCGA-LUAD:
    source: gdc
    title: TCGA lung adenocarcinoma
    at_least: {tumor: 487, normal: 56}
  TCGA-STAD:
    source: gdc
    title: TCGA stomach adenocarcinoma
    at_least: {tumor: 356, normal: 30}
  TCGA-READ:
    source: gdc
    title: TCGA rectum adenocarcinoma
    at_least: {tumor: 82, normal: 9}
  TOIL-COLON:
    source: toil
    title: TCGA colon adenocarcinoma with GTEx normals
    site: Colon
    project: TCGA-COAD
    body_size: https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/TCGA.COAD.sampleMap%2FCOAD_clinicalMatrix
    expect: {tumor: 289, normal: 348}
  TOIL-STOMACH:
    source: toil
    title: TCGA stomach adenocarcinoma with GTEx normals
    site: Stomach
    project: TCGA-STAD
    at_least: {tumor: 393, normal: 199}
  NCI-60:
    source: nci60
    title: NCI-60 cell lines
    expression:
      - url: https://raw.githubusercontent.com/inoue0426/drGAT/5557375815d8786635641843ed7c320d5e759174/data/nci_data/gene_exp_part1.csv.gz
        sha256: 41526b14e620be376862454e6754f97328a30f6561618c6875b9fbbf3b5ed705
      - url: https://raw.githubusercontent.com/inoue0426/drGAT/5557375815d8786635641843ed7c320d5e759174/data/nci_data/gene_exp_part2.csv.gz
        sha256: 60efaf122a6c3d6e1a1e3d9be829650b673bfb487032234e77671c397833d359
    response:
      url: https://raw.githubusercontent.com/ecpolley/NCI60_SuperLearner/75f02416f8d2dcd3888029a58bbc44ea81c1be7d/Data/AOD_IOA_GI50.csv
      sha256: a30dc29dbd886a1b27896e48652f497ee1ae936db1d6ac3bc2f9c75bc52fe545
    nsc: 119875
    expect: {samples: 59}
    note: resistance is log10 GI50 of cisplatin in mol/L; higher is more resistant.

# Each file of the knowledge folder: where it comes from, how it is converted, and, unless every
# chapter reads it, for which chapters it is fetched.
knowledge:
  h.all.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/h.all.v2024.1.Hs.symbols.gmt]
  c2.cp.kegg_legacy.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/c2.cp.kegg_legacy.v2024.1.Hs.symbols.gmt]
  c2.cp.reactome.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/c2.cp.reactome.v2024.1.Hs.symbols.gmt]
  c3.mir.mirdb.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/c3.mir.mirdb.v2024.1.Hs.symbols.gmt]
  c3.tft.gtrd.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/c3.tft.gtrd.v2024.1.Hs.symbols.gmt]
  c3.tft.tft_legacy.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/c3.tft.tft_legacy.v2024.1.Hs.symbols.gmt]
  c5.go.bp.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/c5.go.bp.v2024.1.Hs.symbols.gmt]
  c5.go.cc.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/c5.go.cc.v2024.1.Hs.symbols.gmt]
  c5.go.mf.v2024.1.Hs.symbols.gmt:
    urls: [https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2024.1.Hs/c5.go.mf.v2024.1.Hs.symbols.gmt]
  hgnc_complete_set.txt.gz:
    urls: [https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt]
    convert: hgnc
  trrust_rawdata.human.tsv:
    urls: [https://www.grnpedia.org/trrust/data/trrust_rawdata.human.tsv]
    chapters: [cisplatin-resistance]
  miRCancerJune2020.txt:
    urls: [http://mircancer.ecu.edu/downloads/miRCancerJune2020.txt]
    chapters: [cisplatin-resistance]
  string_edges.tsv.gz:
    urls:
      - https://stringdb-downloads.org/download/protein.links.v12.0/9606.protein.links.v12.0.txt.gz
      - https://stringdb-downloads.org/download/protein.info.v12.0/9606.protein.info.v12.0.txt.gz
    convert: string
    chapters: [colon-signature]
  hpa_normal_stomach.tsv.gz:
    urls: [https://www.proteinatlas.org/download/tsv/normal_ihc_data.tsv.zip]
    convert: hpa
    chapters: [gastric-diagnosis]
  hpa_stomach_cancer.tsv.gz:
    urls: [https://www.proteinatlas.org/download/tsv/cancer_data.tsv.zip]
    convert: hpa
    chapters: [gastric-diagnosis]

# `cohorts` become folders, and `parameters` go to the chapter as they are. A chapter runs if it has
# all its `discovery` and `training` cohorts; any other that is missing is left out. `can_lack`
# names the side tables (clinical, survival, body_size) that its cohorts may come without.
chapters:
  gastric-diagnosis:
    cohorts:
      discovery: [GSE66229, GSE19826, GSE27342, GSE29272, GSE54129]
      validation: [GSE33335, GSE65801, GSE79973, GSE118916]
      rnaseq_cohorts: [TOIL-STOMACH]
      leak_cohorts: []  # The five series are genome-wide, so the leaks are measured on them.
    can_lack: [clinical, survival]
  gastric-prognosis:
    cohorts:
      discovery: [GSE62254, TCGA-STAD, GSE15459]
      validation: [GSE26901, GSE13861]
  cisplatin-resistance:
    cohorts:
      discovery: [NCI-60]
      validation: [GSE15709]
  colon-signature:
    cohorts: &colon
      discovery: [TOIL-COLON]
      validation: [TCGA-READ, GSE4183, GSE17536]
    can_lack: [body_size]
  lung-staging:
    cohorts:
      discovery: [TCGA-LUAD]
    can_lack: [survival]
  lessons:
    cohorts:
      discovery: [TCGA-LUAD]
  signature-builder:
    cohorts:
      discovery: [TCGA-LUAD]
  signature-audit:
    cohorts: *colon
    can_lack: [body_size]
    parameters:
      genes: [TRIB3, STMN4, FAM135B, TOP2A, UBE2C, GRIN2D, KRT80, SPTBN2, INHBA, SALL4, SERPINB5, TMEM206, TOMM34, NOTUM, WDR43]
