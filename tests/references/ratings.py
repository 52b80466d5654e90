"""Simulates the files in ratings/, and has other tools work out their values.

    .tools/bin/uv run --group bench python -m tests.references.ratings

It uses nothing of Phototo's.
"""

import json
from importlib.metadata import version
from types import SimpleNamespace

import choix
import krippendorff
import numpy as np
import pandas as pd
import pingouin
from scipy import optimize, stats
from sureal import subjective_model
from sureal.dataset_reader import RawDatasetReader

from tests.references import REFERENCES


def simulated_scores(stimuli, raters, share_rated, seed):
    """A row for each stimulus and a column for each rater. The last rater guesses."""
    random = np.random.default_rng(seed)
    quality, bias = random.uniform(1.7, 4.3, (stimuli, 1)), random.normal(0, 0.3, raters)
    scores = random.normal(quality + bias, random.uniform(0.4, 0.8, raters)).round().clip(1, 5)
    scores[:, -1] = random.integers(1, 6, stimuli)
    scores[random.random(scores.shape) > share_rated] = np.nan
    names = pd.Index([f"p{n:02}" for n in range(stimuli)], name="stimulus")
    return pd.DataFrame(scores, names, [f"r{n:02}" for n in range(raters)])


def simulated_pairs(seed):
    random, rows = np.random.default_rng(seed), []
    for content in ("cat", "dog"):
        for trial in range(50):
            shown = random.permutation(4)[:2]
            winner, loser = shown[np.argsort(-0.6 * shown - random.gumbel(size=2))]
            rows.append((f"r{trial % 10}", f"{content}{winner}", f"{content}{loser}", content))
    return pd.DataFrame(rows, columns=["rater", "winner", "loser", "content"])


def by(tool, call, value):
    return {"tool": f"{tool} {version(tool)}", "call": call, "value": value}


def named(names, values):
    return {name: round(float(value), 9) for name, value in zip(names, values, strict=True)}


def sureal(model, scores):
    videos = [
        {"content_id": 0, "asset_id": number, "path": name, "os": list(row)}
        for number, (name, row) in enumerate(scores.iterrows())
    ]
    contents = [{"content_id": 0, "content_name": "all", "path": "all"}]
    reader = RawDatasetReader(SimpleNamespace(dis_videos=videos, ref_videos=contents))
    return getattr(subjective_model, model)(reader).run_modeling()


def bt500_outliers(scores):
    """Not by SUREAL, which takes the population's deviation, and counts unrated stimuli."""
    kurtosis = stats.kurtosis(scores, axis=1, fisher=False, nan_policy="omit")
    band = scores.std(axis=1) * np.where((kurtosis >= 2) & (kurtosis <= 4), 2, 20**0.5)
    off = scores.sub(scores.mean(axis=1), axis=0)
    p, q = off.ge(band, axis=0).sum(), off.le(-band, axis=0).sum()
    return list(scores.columns[((p + q) / scores.count() > 0.05) & (abs(p - q) / (p + q) < 0.3)])


def values_of_scores(scores):
    def means(model):
        return by("sureal", model, named(scores.index, sureal(model, scores)["quality_scores"]))

    def sos_a(ddof):
        def curve(mos, a):
            return a * (mos - 1) * (5 - mos)

        return optimize.curve_fit(curve, scores.mean(axis=1), scores.var(axis=1, ddof=ddof))[0][0]

    fit = sureal(p910 := "SubjectMLEModelProjectionSolver2", scores)
    model = {
        "quality": named(scores.index, fit["quality_scores"]),
        "ci95": named(scores.index, fit["quality_scores_ci95"][0]),
        "bias": named(scores.columns, fit["observer_bias"]),
        "inconsistency": named(scores.columns, fit["observer_inconsistency"]),
    }
    alphas = {
        level: krippendorff.alpha(scores.T.to_numpy(), level_of_measurement=level)
        for level in ("interval", "ordinal")
    }
    complete = bool(scores.notna().all(axis=None))
    return {
        "shape": {"complete": complete},
        "mos": means("MosModel"),
        "zscore_mos": means("ZscoringMosModel"),
        "sos_population": by("pandas", "std", named(scores.index, scores.std(axis=1, ddof=0))),
        "sos_a": by(
            "scipy", "curve_fit", {"variance_population": sos_a(0), "variance_sample": sos_a(1)}
        ),
        "subject_model": by("sureal", p910, model),
        "bt500_outliers": by("pandas", "the rule of ITU-R BT.500", bt500_outliers(scores)),
        "krippendorff_alpha": by("krippendorff", "alpha", alphas),
    } | (values_of_a_complete_panel(scores) if complete else {})


def values_of_a_complete_panel(scores):
    rows = scores.reset_index().melt("stimulus", var_name="rater")
    icc = pingouin.intraclass_corr(rows, "stimulus", "rater", "value")
    forms = {"raw": scores, "zscores": pd.DataFrame(stats.zscore(scores, ddof=1))}
    alphas = {name: pingouin.cronbach_alpha(form)[0] for name, form in forms.items()}
    return {
        "icc": by("pingouin", "intraclass_corr", named(icc["Type"], icc["ICC"])),
        "cronbach_alpha": by("pingouin", "cronbach_alpha", alphas),
    }


def values_of_pairs(pairs):
    scores = {}
    for content, rows in pairs.groupby("content"):
        names, numbers = np.unique(rows[["winner", "loser"]], return_inverse=True)
        scores[content] = named(names, choix.ilsr_pairwise(len(names), numbers, tol=1e-11))
    return {"bradley_terry": by("choix", "ilsr_pairwise", scores)}


def write(name, table, values):
    file = REFERENCES / "ratings" / f"{name}.csv"
    table.to_csv(file, index=False, float_format="%g")
    file.with_suffix(".expected.json").write_text(json.dumps(values, indent=1) + "\n")


if __name__ == "__main__":
    lab, crowd = simulated_scores(30, 20, 1, seed=0), simulated_scores(24, 36, 0.6, seed=1)
    write("simulated_lab", lab.reset_index(), values_of_scores(lab))
    write("simulated_crowd", crowd.reset_index(), values_of_scores(crowd))
    write("simulated_pairs", pairs := simulated_pairs(seed=2), values_of_pairs(pairs))
