"""What a matrix holds beside genes, which way it lies, and its scale."""

import anndata
import numpy as np
import pandas as pd
import pytest

from oncorepro.data.read import parts, read_any, read_cohort, read_files, write_cohort
from oncorepro.data.trimming import keep
from oncorepro.errors import InputError

NAMES = [f"S{k}" for k in range(40)]
SHEET = pd.DataFrame({"group": ["tumor", "normal"] * 20}, NAMES)


def logs(genes=12, seed=0):
    values = np.random.default_rng(seed).normal(8, 1, (40, genes))
    return pd.DataFrame(values, NAMES, [f"G{k}" for k in range(genes)])


def counts(genes, seed=0):
    rng = np.random.default_rng(seed)
    depth = rng.lognormal(0, 0.4, (40, 1))
    return (2 ** logs(genes, seed) * depth).round()


def test_tables_in_memory_read_either_way_round_and_are_left_alone():
    values = logs()
    clean = read_files(values, SHEET, name="ours")
    assert clean.name == "ours"
    assert clean.expression.to_numpy().tolist() == values.to_numpy().tolist()
    for cohort in (
        read_files(values.T, SHEET.reset_index(names="id")),
        read_files(values.T.reset_index(names="gene"), SHEET["group"]),
        read_files(values.join(SHEET)),
        read_files(anndata.AnnData(values, SHEET.astype("category"))),
        read_files(values.reset_index(drop=True), SHEET.reset_index(drop=True)),
    ):
        assert cohort.expression.equals(clean.expression.set_axis(cohort.expression.index))
        assert list(cohort.labels) == [1, 0] * 20
        assert not np.shares_memory(cohort.expression.to_numpy(), values.to_numpy())


@pytest.mark.parametrize("kind", ["frame", "csv", "parquet"])
@pytest.mark.parametrize("turn", [pd.DataFrame.copy, pd.DataFrame.transpose])
def test_a_word_among_the_numbers_reads_alike_in_every_form(tmp_path, kind, turn):
    def read(table):
        if kind == "frame":
            return read_files(table, SHEET)
        getattr(table, f"to_{kind}")(tmp_path / f"values.{kind}")
        return read_files(tmp_path / f"values.{kind}", SHEET)

    table = turn(logs())
    np.testing.assert_array_equal(read(table.astype(str)).expression, logs())
    table = table.astype({table.columns[3]: str})
    table.iloc[3, 3] = "#N/A"
    np.testing.assert_array_equal(read(table).expression, logs().mask(logs() == logs().iloc[3, 3]))
    table.iloc[3, 3] = "failed"
    with pytest.raises(InputError, match="'failed' in row .3, column .3 is not a number"):
        read(table)


def test_codes_and_ids_that_are_given_as_text_stay_text():
    sheet = SHEET.assign(gleason=["7", "8", "3+4", "9"] * 10, record=[f"{k:03}" for k in range(40)])
    cohort = read_files(logs().join(sheet))
    assert cohort.expression.shape == (40, 12) and "3+4" in set(cohort.samples["gleason"])


def test_chromosomes_beside_a_whole_matrix_stay_text():
    chromosomes = np.resize([*map(str, range(1, 23)), "X", "Y"], 5000)
    cohort = read_files(logs(5000).T.assign(seqnames=chromosomes), SHEET)
    np.testing.assert_array_equal(cohort.expression[logs(5000).columns], logs(5000))


def test_loose_files_are_named_after_their_file_or_folder(tmp_path):
    folder = tmp_path / "trial, 2"
    folder.mkdir()
    for path in (folder / "expression.csv", tmp_path / "gse1.csv"):
        logs().to_csv(path)
    SHEET.to_csv(tmp_path / "sheet.csv")
    assert parts(folder) == [folder]
    assert read_any(folder / "expression.csv").name == "trial, 2"
    cohort = read_any(f"{tmp_path / 'gse1.csv'},{tmp_path / 'sheet.csv'}")
    assert (cohort.name, cohort.labels.sum()) == ("gse1", 20)


@pytest.mark.parametrize("name", ["age_years", "pfs_event", "Response", "OS.time", "HER2_POS"])
def test_a_clinical_column_is_no_gene(name):
    table = logs().assign(**{name: [0, 1] * 20, "MUT": 7.5, "EFS": 8.5})
    for matrix in (table, table.T):
        cohort = read_files(matrix, SHEET)
        assert list(cohort.expression)[12:] == ["MUT", "EFS"]
        assert f"not genes: {name}" in " ".join(cohort.notes)


def test_whole_numbers_far_above_the_logarithms_are_no_gene():
    table = logs().assign(LDH=np.arange(20, 60), TYPED=[7, 9] * 20)
    cohort = read_files(table, SHEET)
    assert (cohort.scale, list(cohort.expression)[12:]) == ("log2", ["TYPED"])
    assert "LDH" in read_files(table, SHEET, scale="linear").expression


def test_a_row_of_words_under_the_header_is_left_out(tmp_path):
    pd.concat([SHEET.T, logs().T]).to_csv(tmp_path / "m.csv")
    cohort = read_files(tmp_path / "m.csv", SHEET)
    assert np.allclose(cohort.expression, logs())
    assert "hold words: the rows group" in " ".join(cohort.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TP53\t100\nMYC\t200\nEGFR\t300\n", "needs a header"),
        ("gene,sample,value\nA,x,7.5\nA,y,8\nB,x,9\nB,y,7\n", "Pivot it"),
    ],
)
def test_tables_that_are_no_matrix(tmp_path, text, message):
    (tmp_path / "m.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_files(tmp_path / "m.txt")


def test_one_table_holds_outcome_and_genes(tmp_path):
    table = logs().assign(**{"OS.time": 365.25, "OS": [1, 0] * 20, "site": "north"})
    table.to_csv(tmp_path / "all.csv")
    for sheet in (None, tmp_path / "all.csv"):
        cohort = read_files(tmp_path / "all.csv", sheet, columns={"os_days": "OS.time"})
        assert cohort.expression.shape == (40, 12)
        assert cohort.samples.loc["S0"].to_dict() == {
            "site": "north",
            "os_event": 1,
            "os_months": 12,
        }


@pytest.mark.parametrize(
    "path",
    ["aln/{}.bam", "C:\\run\\{}.sorted.bam", "{}/Aligned.out.bam", "aln.{}.bam", "{}.CEL.gz"],
)
def test_the_file_of_a_sample_matches_its_name(path):
    cohort = read_files(logs().rename(path.format).T, SHEET)
    assert list(cohort.samples.index) == NAMES


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8", "utf-8-sig"])
def test_text_as_spreadsheets_save_it(tmp_path, encoding):
    logs().rename("é{}".format).to_csv(tmp_path / "m.txt", sep="\t", encoding=encoding)
    SHEET.rename("é{}".format).assign(site="Zürich").to_csv(tmp_path / "s.csv", encoding=encoding)
    samples = read_files(tmp_path / "m.txt", tmp_path / "s.csv").samples
    assert samples.loc["éS39", "site"] == "Zürich"


@pytest.mark.parametrize("code", [999, -999, 99, 823])
def test_one_stray_value_never_decides_the_scale(code):
    values = logs()
    values.loc["S3", "G4"] = code
    with pytest.raises(InputError, match=f"{code} of G4 in S3"):
        read_files(values, SHEET)
    cohort = read_files(values, SHEET, values={"expression": {code: "NA"}})
    assert (cohort.scale, cohort.expression.isna().sum().sum()) == ("log2", 1)


@pytest.mark.parametrize("seed", range(5))
def test_scales_that_look_like_log2_are_asked_about(seed):
    values = logs(seed=seed)
    assert read_files(values, SHEET).scale == "log2"
    weak = (2 ** ((values - 8) * 0.7 + 2)).clip(upper=20)
    doubts = {"linear": weak, "ct": 32 - values, "log10": values * np.log10(2) - 2}
    for scale, doubtful in doubts.items():
        with pytest.raises(InputError, match=f"fits .*{scale}"):
            read_files(doubtful, SHEET)
    for scale in ("ct", "log10"):
        with pytest.raises(InputError, match="Say which"):
            read_files(doubts[scale], SHEET, expected_scale="log2")
        shift = read_files(doubts[scale], SHEET, scale=scale).expression - values
        assert np.ptp(shift.to_numpy()) < 1e-9


@pytest.mark.parametrize("scale", [None, "log2", "z"])
def test_z_scores_are_read_as_they_are(scale, tmp_path):
    values = logs() - 8
    values.loc["S1", "G1"] = 148
    cohort = read_cohort(write_cohort(read_files(values, SHEET, scale=scale), tmp_path))
    assert np.array_equal(cohort.expression, values)
    with pytest.raises(InputError, match="not linear"):
        read_files(values, SHEET, scale="linear")


def test_counts_of_chosen_genes_are_never_taken_per_million_of_each_other(tmp_path):
    whole = counts(1500)
    whole.iloc[::2, :600] *= 4
    few = whole.iloc[:, :3]
    panel = counts(200).rename(
        columns=lambda name: name.translate(str.maketrans("0123456789", "ABCDEFGHIJ"))
    )
    for chosen in (few, whole.iloc[:, :600], panel):
        cohort = read_cohort(write_cohort(read_files(chosen, SHEET), tmp_path))
        with pytest.raises(InputError, match="library_size"):
            cohort.log2()
    sized = read_files(few, SHEET.assign(library_size=whole.sum(axis=1)))
    assert np.allclose(sized.log2(), np.log2(few.div(whole.sum(axis=1), axis=0) * 1e6 + 1))


@pytest.mark.parametrize("seed", range(10))
def test_a_small_matrix_whose_depth_varies_by_chance_is_whole(seed):
    assert read_files(counts(300, seed), SHEET).genes == "all"


@pytest.mark.parametrize("seed", range(5))
def test_trimming_in_place_gives_what_indexing_gives(seed):
    rng = np.random.default_rng(seed)
    values = rng.random((700, 9))
    rows = rng.random(700) < 0.9
    columns = rng.permutation(9)[: 9 - seed]
    expected = values[np.ix_(rows, columns)]
    assert np.array_equal(keep(values.copy(), rows, columns), expected)
    assert np.array_equal(keep(np.asfortranarray(values), rows, columns), expected)


def test_a_failed_write_leaves_the_old_folder(tmp_path, monkeypatch):
    old = read_files(logs(), SHEET)
    write_cohort(old, tmp_path)
    (tmp_path / "cohort.yml").write_text('format: "1"\nsimulated: "false"\n')

    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pyarrow.parquet.ParquetWriter", full)
    with pytest.raises(OSError, match="No space"):
        write_cohort(old.take(NAMES[:5]), tmp_path)
    assert read_cohort(tmp_path).digest == old.digest
    assert len(list(tmp_path.iterdir())) == 3
