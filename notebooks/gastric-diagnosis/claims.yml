name: Gastric cancer diagnosis
doi: 10.3389/fphys.2022.905523
# The samples that the paper used of each cohort.
cohorts:
  {GSE19826: 24, GSE27342: 160, GSE29272: 268, GSE54129: 132, GSE66229: 196, GSE33335: 50,
   TOIL-STOMACH: 592}
# The paper's values for the parameters whose default is a rule.
parameters: {cut_height: 125, power: 7}
claims:
  - id: merged
    statement: The five merged series have 435 tumours, 345 normals and 11,181 common genes.
    section: "2.1"
    published: {tumours: 435, normals: 345, genes: 11181}
    tolerance: count
    cohorts: &five [GSE19826, GSE27342, GSE29272, GSE54129, GSE66229]
    evidence: merged
    unlock: The paper's five series, with all genes
  - id: outliers
    statement: Cutting the sample tree at a height of 125 removes 35 samples.
    section: "2.2"
    published: 35
    tolerance: count
    cohorts: &network [GSE66229]
    evidence: sample-tree
    unlock: The paper's five series, with all genes
  - id: network-size
    statement: The network is built on 20,862 genes and 161 samples.
    section: "3.1"
    published: {genes: 20862, samples: 161}
    tolerance: count
    cohorts: *network
    evidence: gene-tree
    unlock: The paper's five series, with all genes
  - id: power
    statement: The soft power that gives a scale-free network is 7.
    section: "3.1"
    published: 7
    tolerance: count
    cohorts: *network
    evidence: soft-threshold
    unlock: The paper's five series, with all genes
  - id: scale-free-fit
    statement: At a power of 7 the scale-free fit is 0.86.
    section: "2.2"
    published: 0.86
    tolerance: figure
    cohorts: *network
    evidence: soft-threshold
    unlock: The paper's five series, with all genes
  - id: modules
    statement: The genes form 14 modules.
    section: "3.1"
    published: 14
    tolerance: count
    cohorts: *network
    evidence: gene-tree
    unlock: The paper's five series, with all genes
  - id: positive-module
    statement: The red module follows sample type with r = 0.73 (as we read it, it is high in normal tissue).
    section: "3.1"
    published: 0.73
    tolerance: figure
    cohorts: *network
    evidence: hub-modules
    unlock: The paper's five series, with all genes
  - id: negative-module
    statement: The turquoise module follows sample type with r = -0.84 (as we read it, it is high in tumours).
    section: "3.1"
    published: -0.84
    tolerance: figure
    cohorts: *network
    evidence: hub-modules
    unlock: The paper's five series, with all genes
  - id: positive-hubs
    statement: The top tenth of the red module is 30 genes.
    section: "3.3"
    published: 30
    tolerance: count
    cohorts: *network
    evidence: hub-modules
    unlock: The paper's five series, with all genes
  - id: negative-hubs
    statement: The top tenth of the turquoise module is 330 genes.
    section: "3.3"
    published: 330
    tolerance: count
    cohorts: *network
    evidence: hub-modules
    unlock: The paper's five series, with all genes
  - id: fisher-cutoff
    statement: The tenth best Fisher score of a fold is about 0.5.
    section: "3.2"
    published: 0.5
    tolerance: figure
    cohorts: *five
    evidence: fisher-scores
    unlock: The paper's five series, with all genes
  - id: fisher
    statement: Six genes lead the Fisher ranking in all five folds (each ranking on the other four).
    section: "3.2"
    published: &fisher [TIMP1, ATP4A, ESRRG, CBLIF, ATP4B, INHBA]
    tolerance: genes
    cohorts: *five
    own_samples: true
    evidence: fisher-scores
    unlock: The paper's five series, with all genes
  - id: fisher-alone
    statement: The same six genes lead if each fold ranks on its own samples (our second reading).
    section: "3.2"
    published: *fisher
    tolerance: genes
    cohorts: *five
    own_samples: true
    evidence: fisher-scores-alone
    unlock: The paper's five series, with all genes
  - id: panel
    statement: The genes that are both hubs and Fisher genes are ATP4A, ATP4B and ESRRG.
    section: "3.3"
    published: [ATP4A, ATP4B, ESRRG]
    tolerance: genes
    cohorts: *five
    key: true
    own_samples: true
    evidence: fisher-scores
    unlock: The paper's five series, with all genes
  - id: one-module
    statement: All three genes are hubs of one module.
    section: "3.3"
    published: true
    tolerance: statement
    cohorts: *network
    own_samples: true
    evidence: hub-modules
    unlock: The paper's five series, with all genes
  - id: rnaseq-ATP4A
    statement: In RNA-seq, ATP4A is at least twofold lower in tumours, at p < 0.01.
    section: "3.3"
    published: true
    tolerance: statement
    cohorts: [TOIL-STOMACH]
    any_genes: true
    evidence: rnaseq
    unlock: RNA-seq of stomach tumours and normals, with all three genes
  - id: rnaseq-ATP4B
    statement: In RNA-seq, ATP4B is at least twofold lower in tumours, at p < 0.01.
    section: "3.3"
    published: true
    tolerance: statement
    cohorts: [TOIL-STOMACH]
    any_genes: true
    evidence: rnaseq
    unlock: RNA-seq of stomach tumours and normals, with all three genes
  - id: rnaseq-ESRRG
    statement: In RNA-seq, ESRRG is at least twofold lower in tumours, at p < 0.01.
    section: "3.3"
    published: true
    tolerance: statement
    cohorts: [TOIL-STOMACH]
    any_genes: true
    evidence: rnaseq
    unlock: RNA-seq of stomach tumours and normals, with all three genes
  - id: staining
    statement: All three proteins stain less in tumours than in normal stomach.
    section: "3.3"
    published: true
    tolerance: statement
    cohorts: []
    evidence: staining
    unlock: The Human Protein Atlas's tables, in `knowledge`
  - id: foxa1
    statement: FOXA1 is the best-scoring factor behind the three genes, with a normalised enrichment of 5.142.
    section: "3.3"
    published: 5.142
    tolerance: count
    cohorts: []
    untestable: The score needs iRegulon's own rankings of motifs and tracks.
    unlock: iRegulon's rankings of motifs and tracks
  - id: tuning-mcc
    statement: The tuned SVM has a cross-validated MCC of 0.666.
    section: "3.4"
    published: 0.666
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: tuning-best
    statement: The SVM has the best cross-validated MCC of the six models.
    section: "3.4"
    published: true
    tolerance: statement
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-auc
    statement: An SVM on the three genes tells tumour from normal with a test AUC of 0.93.
    section: "Abstract"
    published: 0.93
    tolerance: performance
    cohorts: *five
    any_genes: true
    key: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-accuracy
    statement: The SVM has a test accuracy of 0.891.
    section: "3.4"
    published: 0.891
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-sensitivity
    statement: The SVM has a test sensitivity of 0.939.
    section: "3.4"
    published: 0.939
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-specificity
    statement: The SVM has a test specificity of 0.838.
    section: "3.4"
    published: 0.838
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-mcc-f1
    statement: The SVM has a test MCC of 0.784 and an F1 of 0.89.
    section: "3.4"
    published: {MCC: 0.784, F1: 0.89}
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-best
    statement: The SVM is the best of the six models on the test set, by MCC.
    section: "3.4"
    published: true
    tolerance: statement
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-forest
    statement: The random forest has a test accuracy of 0.853 and a specificity of 0.824.
    section: "3.4"
    published: {accuracy: 0.853, specificity: 0.824}
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-knn
    statement: KNN has a test sensitivity of 0.817.
    section: "3.4"
    published: 0.817
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-network
    statement: The neural network has a test specificity of 0.905.
    section: "3.4"
    published: 0.905
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-tree
    statement: The decision tree has a test AUC of 0.85.
    section: "3.4"
    published: 0.85
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: test-others
    statement: Apart from the decision tree, the models have test AUCs from 0.93 to 0.95.
    section: "3.4"
    published: {lowest: 0.93, highest: 0.95}
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: splits
    unlock: Stomach cohorts that measure the three genes
  - id: external-holds
    statement: An SVM on the three genes also tells tumour from normal in an independent cohort.
    section: "4"
    published: true
    tolerance: statement
    cohorts: &six [GSE19826, GSE27342, GSE29272, GSE54129, GSE66229, GSE33335]
    any_genes: true
    key: true
    evidence: splits-external
    unlock: The paper's external cohort, GSE33335
  - id: external-auc
    statement: The SVM and the neural network reach an AUC of 0.99 on the external cohort, GSE33335.
    section: "3.4"
    published: {SVM: 0.99, Neural network: 0.99}
    tolerance: performance
    cohorts: *six
    any_genes: true
    key: true
    evidence: splits-external
    unlock: The paper's external cohort, GSE33335
  - id: external-specificity
    statement: All six models call every external normal sample correctly (the lowest specificity is 1).
    section: "3.4"
    published: 1.0
    tolerance: performance
    cohorts: *six
    any_genes: true
    evidence: splits-external
    unlock: The paper's external cohort, GSE33335
  - id: external-sensitivity
    statement: The SVM and the neural network find 23 of the 25 external tumours.
    section: "3.4"
    published: {SVM: 0.92, Neural network: 0.92}
    tolerance: performance
    cohorts: *six
    any_genes: true
    evidence: splits-external
    unlock: The paper's external cohort, GSE33335
  - id: external-mcc
    statement: The SVM and the neural network have an external MCC of 0.923.
    section: "3.4"
    published: {SVM: 0.923, Neural network: 0.923}
    tolerance: performance
    cohorts: *six
    any_genes: true
    evidence: splits-external
    unlock: The paper's external cohort, GSE33335
  - id: external-f1
    statement: The SVM and the neural network have an external F1 of 0.96.
    section: "3.4"
    published: {SVM: 0.96, Neural network: 0.96}
    tolerance: performance
    cohorts: *six
    any_genes: true
    evidence: splits-external
    unlock: The paper's external cohort, GSE33335
  - id: external-best
    statement: The SVM and the neural network share the best external MCC.
    section: "3.4"
    published: true
    tolerance: statement
    cohorts: *six
    any_genes: true
    evidence: splits-external
    unlock: The paper's external cohort, GSE33335
  - id: spreading-50
    statement: With half of the labels hidden, label spreading has an MCC of 0.649 and an F1 of 0.824.
    section: "3.5"
    published: {MCC: 0.649, F1: 0.824}
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: spreading
    unlock: Stomach cohorts that measure the three genes
  - id: spreading-90
    statement: With 90% of the labels hidden, it has an MCC of 0.635 and an F1 of 0.816.
    section: "3.5"
    published: {MCC: 0.635, F1: 0.816}
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: spreading
    unlock: Stomach cohorts that measure the three genes
  - id: spreading-auc
    statement: With 90% of the labels hidden, it has an AUC of 0.906 on the hidden samples.
    section: "4"
    published: {AUC: 0.906}
    tolerance: performance
    cohorts: *five
    any_genes: true
    evidence: spreading
    unlock: Stomach cohorts that measure the three genes
  - id: external-spreading
    statement: With 90% of the labels hidden, it has an external MCC of 0.845 and an F1 of 0.919.
    section: "3.5"
    published: {MCC: 0.845, F1: 0.919}
    tolerance: performance
    cohorts: *six
    any_genes: true
    evidence: spreading
    unlock: The paper's external cohort, GSE33335
  - id: external-spreading-auc
    statement: With 90% of the labels hidden, label spreading reaches an AUC of 0.986 on GSE33335.
    section: "4"
    published: {AUC: 0.986}
    tolerance: performance
    cohorts: *six
    any_genes: true
    key: true
    evidence: spreading
    unlock: The paper's external cohort, GSE33335
