import pandas as pd
import pytest

from oncorepro.data.genes import locate_genes, read_gene_list
from oncorepro.data.read import read_files
from oncorepro.data.symbols import current_symbols
from oncorepro.errors import InputError

HGNC = """symbol	status	prev_symbol	alias_symbol	ensembl_gene_id
NEW1	Approved	OLD1|TWICE	NICK1	ENSG00000000001
NEW2	Approved	TWICE	OLD1|SHARED|NEW1
NEW3	Approved		SHARED|TWICE
"""


@pytest.fixture
def knowledge(tmp_path):
    (tmp_path / "hgnc_complete_set.txt").write_text(HGNC)
    return tmp_path


@pytest.mark.parametrize("name", ["NEW1", "new1", "OLD1", "NICK1", "ENSG00000000001.12"])
def test_names_of_one_gene(knowledge, name):
    assert current_symbols([name], knowledge) == ["NEW1"]
    assert current_symbols([name], None) == [name]


@pytest.mark.parametrize("names", [["TWICE"], ["SHARED"], ["UNKNOWN"], ["OLD1", "NEW1"]])
def test_nothing_is_guessed_or_merged(knowledge, names):
    assert current_symbols(names, knowledge) == names


def test_a_matrix_gets_current_symbols(knowledge):
    path = knowledge / "matrix.csv"
    path.write_text("gene,a,b\nENSG00000000001.3,7.5,8\nENSG00000000009.1,9,8\n")
    assert list(read_files(path, None, knowledge).expression) == ["NEW1", "ENSG00000000009"]
    assert "--knowledge" in " ".join(read_files(path).notes)


def test_absent_genes_are_listed(knowledge):
    measured = pd.Index(["NEW1", "C1orf43"])
    found = locate_genes(["OLD1", "C1ORF43", "TWICE"], measured, knowledge)
    assert found == (["NEW1", "C1orf43"], ["TWICE"])


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nHLA-A\n\nSEPT2\n",
        "\ufeffGene symbol\r\nTP53\r\nHLA-A\r\n2-Sep",
        "# ours\nTP53, HLA-A SEPT2",
        "rank,gene,logFC\n1,TP53,0.5\n2,HLA-A,0.2\n3,SEPT2,-1.5\n",
        "Genes\nTP53, HLA-A, SEPT2",
        "Gene list\nTP53\tHLA-A\nSEPT2",
        "Our three genes, 2021\n\nSymbol\nTP53\nHLA-A\nSEPT2",
        "A prognostic signature\nTP53\nHLA-A\nSEPT2",
        "Genes: TP53; HLA-A; SEPT2",
        "Genes,TP53,HLA-A,SEPT2",
        "TP53, HLA\u2013A, and SEPT2.",
        'c("TP53", "HLA-A", "SEPT2")',
        "TP53\ttumor protein p53\nHLA-A\tclass I antigen\nSEPT2\tseptin 2\n",
        '"","x"\n"1","TP53"\n"2","HLA-A"\n"3","SEPT2"\n',
        ",0\n0,TP53\n1,HLA-A\n2,SEPT2\n",
        "1. TP53 (p53)\n2. HLA-A\n3. SEPT2  # a septin\n",
        "OURS\tna\tTP53\tHLA-A\tSEPT2\n",
        "gene,\nTP53,\nHLA-A,\nNA,\nSEPT2,\n",
        "signature,gene\nours,TP53\nours,HLA-A\nours,SEPT2\n",
    ],
)
def test_gene_lists(tmp_path, text):
    path = tmp_path / "genes.txt"
    path.write_bytes(text.encode())
    expected = ["TP53", "HLA-A", "SEPT2"]
    assert read_gene_list(path) == read_gene_list([str(path)]) == expected
    assert read_gene_list("TP53, HLA-A,SEPT2,TP53") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rank,gene,weight\n1,TP53,0.5\n2,MYC,-1\n", "coefficients"),
        ("gene coef\nTP53 0.5\nMYC -1\n", "coefficients"),
        ("TP53\t1\nMYC\t-1\n", "coefficients"),
        ("TP53;0,5\nMYC;-1,2\n", "coefficients"),
        ("0.5*TP53 + 0.2*MYC\n", "coefficients"),
        ("SET_A,TP53,MYC\nSET_B,EGFR,KRAS\n", "several sets"),
        ("set,gene\na,TP53\nb,MYC\n", "several sets"),
        ("A\thttp://x\tTP53\nB\thttp://x\tMYC\n", "2 sets"),
        ("first: TP53, MYC\nsecond: EGFR, KRAS\n", "several sets"),
        ("Up,Down\nTP53,MYC\nEGFR,KRAS\n", "several sets"),
        ("Set one\nTP53\nMYC\nSet two\nEGFR\nKRAS\n", "several sets"),
        ("Genes\n", "lists no genes"),
    ],
)
def test_a_file_that_says_more_than_a_list_is_refused(tmp_path, text, message):
    (tmp_path / "genes.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_gene_list(tmp_path / "genes.txt")


@pytest.mark.parametrize(
    ("header", "ids", "genes"),
    [
        ("GeneID", ("7157", "99"), ["NEW1", "99"]),
        ("", ("7157", "1"), ["NEW1", "NEW2"]),
        ("ID_REF", ("7157", "1"), ["7157", "1"]),
        ("gene", ("1", "2", "3", "4"), ["1", "2", "3", "4"]),
        ("Geneid,Chr", ("7157,chr17", "1,chr19"), ["NEW1", "NEW2"]),
    ],
)
def test_numbers_become_symbols_only_if_they_are_entrez_ids(tmp_path, header, ids, genes):
    (tmp_path / "hgnc.txt").write_text("symbol\tentrez_id\nNEW1\t7157\nNEW2\t1\n")
    (tmp_path / "m.csv").write_text(f"{header},a,b\n" + "".join(f"{n},7.5,8\n" for n in ids))
    assert list(read_files(tmp_path / "m.csv", None, tmp_path).expression) == genes


def test_a_mistyped_file_is_not_taken_for_a_gene():
    with pytest.raises(InputError, match="no file"):
        read_gene_list("gnees.txt")
