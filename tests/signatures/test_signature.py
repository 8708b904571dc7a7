import pandas as pd
import pytest

from oncorepro import read_signatures
from oncorepro.errors import InputError

FORMULA = {"TP53": 0.5, "MYC": -1.25}


def read(tmp_path, text, name="sig.csv", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding=encoding)
    return read_signatures(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "gene,coefficient\nTP53,0.5\nMYC,-1.25\n",
        "Gene Symbol;Coef\nTP53;0,5\nMYC;-1,25\n",
        '"","coef"\n"TP53",0.5\n"MYC",-1.25\n"EGFR",0\n',
        "Table S1\nGene\tHR\tLasso coefficient\nTP53\t1.6\t0.5\nMYC\t0.3\t− 1.25\n",
        "beta,gene\n0.5,TP53\n-1,MYC\n-0.25,MYC\n0.5,TP53\n",
        "coef\texp(coef)\tse(coef)\nTP53\t0.5\t1.6\t0.1\nMYC\t-1.25\t0.3\t0.1\n",
        "id,coef,HR,HR.95L,pvalue\nTP53,0.5,1.6,1.2,1e-3\nMYC,-1.25,0.3,0.1,1e-4\n",
        '"","s1"\n"(Intercept)",2\n"TP53",0.5\n"EGFR",0\n"MYC",-1.25\n',
        "Gene,LASSO coefficient\nTP53,5.0E-01\nMYC,−1.25\n",
        "term,estimate,std.error\nTP53,0.5,0.1\nMYC,-1.25,0.1\n",
        "Gene,B,SE,Exp(B)\nTP53,0.5,0.1,1.6\nMYC,-1.25,0.1,0.3\n",
        "Gene name,Gene,Coefficient value\ntumor protein p53,TP53,0.5\nMYC oncogene,MYC,-1.25\n",
        "gene,coef\nconst,2\nTP53,0.5\nEGFR,1\nEGFR,-1\nMYC,-1.25\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_formula_is_the_same_however_it_was_saved(tmp_path, text, encoding):
    (found,) = read(tmp_path, text, encoding=encoding).values()
    assert found.score == "published"
    assert found.weights.to_dict() == FORMULA


@pytest.mark.parametrize(
    "given", [FORMULA, pd.Series(FORMULA), pd.Series(FORMULA).to_frame("weight"), {"a": FORMULA}]
)
def test_a_formula_from_python(given):
    (found,) = read_signatures(given).values()
    assert found.weights.to_dict() == FORMULA


@pytest.mark.parametrize("given", ["MYC, TP53", ["MYC", "TP53"], {"TP53", "MYC"}, ("MYC", "TP53")])
def test_a_bare_list_is_one_signature(given):
    (found,) = read_signatures(given).values()
    assert (found.genes, found.score) == (["MYC", "TP53"], "refit")


@pytest.mark.parametrize(
    "name, text",
    [
        ("sets.gmt", "a\thttp://x\tTP53\tMYC\nb\t\tEGFR\t\n"),
        ("sets.csv", "signature,gene\na,TP53\nb,EGFR\na,MYC\n"),
        ("sets.csv", "Gene set,Symbol\na,TP53\n,MYC\nb,EGFR\n"),
        ("sets.csv", "source,target,weight\na,TP53,1\na,MYC,2\nb,EGFR,1\n"),
        ("sets.csv", "term,gene\na,TP53\na,MYC\nb,EGFR\n"),
    ],
)
def test_sets_are_never_merged(tmp_path, name, text):
    found = {key: each.genes for key, each in read(tmp_path, text, name).items()}
    assert found == {"a": ["TP53", "MYC"], "b": ["EGFR"]}


def test_each_file_is_a_signature(tmp_path):
    for name in ("a.1.txt", "a.2.txt"):
        (tmp_path / name).write_text("TP53\nMYC\n")
    assert list(read_signatures(sorted(map(str, tmp_path.iterdir())))) == ["a.1", "a.2"]


def test_numbers_that_are_not_used_are_named(tmp_path):
    found = read(tmp_path, "gene,HR\nTP53,1.5\nMYC,0.8\n")["sig"]
    assert found.score == "refit" and "`HR` is not used" in found.notes[0]


def test_directions_are_never_taken_for_genes(tmp_path):
    signs = {"TP53": "Upregulated", "MYC": "down"}
    headless = read(tmp_path, "TP53,up\nMYC,Down-regulated\n")
    for found in (headless, read_signatures(signs), read_signatures(pd.Series(signs))):
        (signature,) = found.values()
        assert (signature.score, signature.weights.to_dict()) == ("mean", {"TP53": 1, "MYC": -1})


@pytest.mark.parametrize("given", [None, 5, "0.4*TP53 - 0.2*MYC"])
def test_what_is_no_signature_is_refused(given):
    with pytest.raises(InputError):
        read_signatures(given)


def test_intercept_cutoff_and_directions(tmp_path):
    formula = read(tmp_path, "gene,coef,cut-off,pmid\n(Intercept),-2,1.5,7\nMYC,1,1.5,7\n")["sig"]
    assert (formula.genes, formula.intercept, formula.cutoff) == (["MYC"], -2, 1.5)
    assert formula.about == {"pmid": "7"}
    signed = read(tmp_path, "gene,direction\nTP53,Up\nMYC,down\n")["sig"]
    assert (signed.score, list(signed.weights)) == ("mean", [1, -1])


@pytest.mark.parametrize(
    "text, cause",
    [
        ("gene,coefficient\nTP53,0.5\nMYC,\n", "MYC needs a coefficient"),
        ("gene,coefficient\nTP53,0.5\nMYC,high\n", "must be numbers"),
        ("gene,beta,weight\nTP53,0.5,1\n", "could each be the coefficient"),
        ("gene,coef,cutoff\nTP53,1,2\nMYC,1,3\n", "more than one cutoff"),
        ("gene,exp(coef)\nTP53,1.6\nMYC,0.3\n", "log ratios"),
        ("term,estimate\nTP53,1.6\nMYC,0.3\n", "log ratios"),
        ("gene,pathway,coef\nTP53,repair,1\nMYC,growth,2\n", "several formulas"),
        ("gene,cancer,coef\nTP53,a,1\nMYC,a,2\nTP53,b,3\nMYC,b,4\n", "several signatures"),
        ("", "no genes"),
        ("TP53,0.5\nMYC,-1.25\n", "gene"),
        ("first,second\nTP53,MYC\nEGFR,KRAS\n", "gene"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
