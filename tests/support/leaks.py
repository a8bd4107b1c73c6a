"""Measures how well the numbers in a player's documents predict a hidden number of men."""

from collections import Counter

import numpy as np


def list_numeric_leaves(value, path=""):
    """Yield the path and the value of every number in the JSON `value`."""
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from list_numeric_leaves(child, f"{path}/{key}")
    elif isinstance(value, int | float):
        yield path, float(value)


def derive_replay_quantities(replay):
    """Return sums, areas, spans and spacings by realm. A unit's key must be its realm's key followed by digits."""
    if not replay["frames"]:
        return {}
    frames, quantities = replay["frames"], {}
    realms = np.array([unit["key"].rstrip("0123456789") for unit in replay["units"]])
    frontage, depth = (np.array([unit[name] for unit in replay["units"]]) for name in ("frontage_m", "depth_m"))
    first_melee = next((frame for frame in frames if any(frame["fighting"])), frames[-1])
    for realm in set(realms.tolist()):
        mask = realms == realm
        quantities[realm] = {"frontage": frontage[mask].sum(), "area": (frontage * depth)[mask].sum()}
        for name, frame in (("first", frames[0]), ("melee", first_melee), ("last", frames[-1])):
            x, y, men, fighting = (np.array(frame[column])[mask] for column in ("x", "y", "men", "fighting"))
            is_turned = np.not_equal(frame["facing"], frames[0]["facing"])[mask]
            quantities[realm][name] = {
                "span": np.ptp(x),
                "extent": (x + frontage[mask] / 2).max() - (x - frontage[mask] / 2).min(),
                "sorted_distances": np.sort(np.abs(x)).tolist(),
                "sorted_spacings": np.sort(np.diff(np.sort(x))).tolist(),
                "lateral_moves": np.abs(x - np.array(frames[0]["x"])[mask]).sum(),
                "mean_y": y.mean(),
                "men": float(men.sum()),
                "turned_count": int(is_turned.sum()),
                "damaged_count": int((men < np.array(frames[0]["men"])[mask]).sum()),
                "level_count": int((np.abs(y - np.median(y[fighting] if fighting.any() else y)) < 10).sum()),
                "order_counts": dict(Counter(np.array(frame["order"])[mask].tolist())),
                "fighting_count": int(fighting.sum()),
                "fighting_frontage": frontage[mask][fighting].sum(),
                "fighting_span": np.ptp(x[fighting]) if fighting.any() else 0,
            }
    return quantities


def collect_numbers(report, replay, preview):
    """Return, by path, every number that a player receives about one battle, and quantities derived from them."""
    derived = {
        "replay": derive_replay_quantities(replay),
        "timeline_counts": dict(Counter(entry["kind"] for entry in report["timeline"])),
        "minute_counts": dict(Counter(f"{entry['kind']}@{entry['minute']}" for entry in report["timeline"])),
        "loss_shares": [army["lost"] / army["men"] for army in report["armies"]],
    }
    return dict(list_numeric_leaves({"report": report, "replay": replay, "preview": preview, "derived": derived}))


def measure_fit_error(true_men, *predictors):
    """Return the RMS relative error of the least-squares fit of `true_men`, corrected for degrees of freedom."""
    design_matrix = np.column_stack([np.ones(len(true_men)), *predictors]) / true_men[:, None]
    residuals = design_matrix @ np.linalg.lstsq(design_matrix, np.ones(len(true_men)))[0] - 1
    return float(np.sqrt(residuals @ residuals / (len(true_men) - design_matrix.shape[1])))


def find_best_predictor(true_men, estimates, samples):
    """Return the minimum error, and its path, of predicting `true_men` from `estimates` and one number or its inverse.

    `samples` has one result of `collect_numbers` per battle. The fit finds any linear inversion, such as
    men = (frontage - 40) * 8. Each path is evaluated on the battles that have it, if at least half do.
    """
    errors = []
    for path in sorted(set().union(*samples)):
        values = np.array([sample.get(path, np.nan) for sample in samples])
        mask = ~np.isnan(values)
        if mask.mean() >= 0.5 and np.ptp(values := values[mask]) > 0:
            predictors = [values, 1 / values] if values.all() else [values]
            errors += [
                (measure_fit_error(true_men[mask], estimates[mask], predictor), path) for predictor in predictors
            ]
    return min(errors)
