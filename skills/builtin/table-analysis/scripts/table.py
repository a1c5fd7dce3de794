"""Describes a CSV or Excel table, or groups it and draws the result."""

import argparse
import io
import re
import sys
import unicodedata
import warnings
from pathlib import Path

import pandas as pd

PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
PLAIN_DIGITS = str.maketrans("０１２３４５６７８９．，－−", "0123456789.,--")
MAX_BARS = 20
MAX_PRINTED = 100
SKIP_HINT = "If there are rows above the header, pass --skip N."


def load(args):
    """Reads every cell as it is written, so that 007 stays a code and NA a region."""
    options = dict(dtype=object, keep_default_na=False, skiprows=args.skip)
    if args.file.suffix.lower() in (".xlsx", ".xlsm"):
        book = pd.ExcelFile(args.file)
        print("Sheets:", ", ".join(book.sheet_names))
        table = book.parse(args.sheet or 0, **options)
    else:
        text = unicodedata.normalize("NFC", decode(args.file.read_bytes()))
        header = next(filter(str.strip, text.splitlines()[args.skip :]), "")
        try:
            table = pd.read_csv(io.StringIO(text), sep=max(",;\t|", key=header.count), index_col=False, **options)
        except pd.errors.EmptyDataError:
            sys.exit("The table is empty.")
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            sys.exit(f"The rows do not have the header's columns. {SKIP_HINT} {error}")
    table = table.rename(columns=lambda name: str(name).strip()).fillna("")
    return table[(table != "").any(axis=1)]


def decode(data):
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        sys.exit("The file is not UTF-8. Convert it first, such as with iconv -f GB18030 or -f CP1252.")


def numbers(cells, decimal):
    """Reads amounts such as $1,234.50, (12) and 12-. What is not clearly a number becomes NaN."""
    thousands = "." if decimal == "," else ","
    form = re.compile(rf"[-+]?([1-9]\d{{0,2}}([{thousands}]\d{{3}})+|\d*)([{decimal}]\d+)?([eE][-+]?\d+)?")

    def read(cell):
        if not isinstance(cell, str):
            return cell
        text = re.sub(r"[\s$€£¥￥]", "", cell).translate(PLAIN_DIGITS)
        text = re.sub(r"^\((.*)\)$|^(.+)-$", r"-\1\2", text)
        return text.replace(thousands, "").replace(decimal, ".") if form.fullmatch(text) else None

    return pd.to_numeric(cells.map(read), errors="coerce")


def describe(table, args):
    print(f"{len(table)} rows, {table.duplicated().sum()} of them repeats")
    for name, cells in table.items():
        filled = cells[cells.astype(str).str.strip() != ""]
        values = numbers(filled, args.decimal)
        facts = f"{name}: {len(cells) - len(filled)} blank, {filled.nunique()} distinct"
        if values.notna().mean() > 0.5:
            facts += f", from {figure(values.min())} to {figure(values.max())}, sum {figure(values.sum())}"
            filled = filled[values.isna()]
            facts += f", {len(filled)} not numbers"
        print(facts, *([list(map(str, filled.unique()[:5]))] if len(filled) else []))
    print(table.to_string(index=False, max_rows=6))


def column(table, name):
    """Returns the table's own spelling of a column's name."""
    if name is None or name in table:
        return name
    similar = [own for own in table if own.casefold() == name.casefold()]
    if len(similar) != 1:
        sys.exit(f"There is no column {name!r}. The columns are {list(table)}. {SKIP_HINT}")
    return similar[0]


def doubts(keys, values, cells):
    """Yields what may make the totals wrong, and only a reader of the table can settle."""
    if len(values) > 2 and values.sum() != 0:
        for row in values.index[(values * 2 - values.sum()).abs() < 0.005]:
            yield f"the row {keys[row]!s} equals the sum of all the others. If it is a total, it is counted twice."
    spellings = {}
    for label in map(str, keys.unique()):
        spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().strip(" ."), []).append(label)
    for labels in [labels for labels in spellings.values() if len(labels) > 1][:5]:
        yield f"{labels} are separate groups, but may be the same."
    marked = [cell for cell in cells if isinstance(cell, str) and re.search(r"[.,]", cell)]
    if marked and all(re.fullmatch(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*", cell) for cell in marked):
        yield f"{marked[0]} could have a decimal mark or a thousands mark. See --decimal."


def group(table, args):
    args.by, args.value = column(table, args.by), column(table, args.value)
    keys = table[args.by].astype(str).str.strip().replace("", "(blank)")
    if args.period:
        # Each time counts on its own clock, since pandas takes no column whose offset changes with the season.
        written = table[args.by].replace(r"(?<=:\d\d)(\.\d+)? ?(Z|[+-]\d\d:?\d\d)$", "", regex=True)
        dates = pd.to_datetime(written, format=args.date_format.removesuffix("%z").strip(), errors="coerce")
        keys = dates.dt.to_period(PERIODS[args.period])
    values = numbers(table[args.value], args.decimal) if args.value else pd.Series(1, table.index, name="rows")

    usable = keys.notna() & values.notna()
    print(f"Used {usable.sum()} of {len(table)} rows.")
    if not usable.all():
        print("LEFT OUT, with no readable number or date (see --decimal and --date-format):")
        print(table[~usable].to_string(index=False, max_rows=6))
    if not usable.any():
        sys.exit("No row can be grouped. See --decimal and --date-format.")
    for doubt in doubts(keys[usable], values[usable], table[args.value] if args.value else []):
        print("CHECK:", doubt)
    print(f"The {args.take} of {values.name} over all of them is {figure(values[usable].agg(args.take))}.")

    result = values[usable].groupby(keys[usable]).agg(args.take).rename(f"{values.name} ({args.take})")
    if not args.period:
        return result.sort_values(ascending=False)
    # A period with no rows stays in, so that a chart does not draw across it.
    every = pd.period_range(result.index.min(), result.index.max(), name=args.by)
    return result.reindex(every, fill_value=0 if args.take == "sum" else None).rename(index=str)


def figure(number):
    return f"{number:,.6f}".rstrip("0").rstrip(".")


def draw(result, args):
    import matplotlib.pyplot as plt

    plt.rcParams.update({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False})
    _, axes = plt.subplots(figsize=(8, 4.5), layout="constrained")
    if args.period:
        axes.plot(result.index, result.values, marker="o" if len(result) < 40 else "")
        axes.xaxis.set_major_locator(plt.MaxNLocator(7, integer=True))
        axes.set(ylabel=result.name, ylim=(min(0, result.min() * 1.1), max(0, result.max() * 1.1)))
        scale = axes.yaxis
    else:
        shown = result.head(MAX_BARS)[::-1]
        labels = [label if len(label) <= 40 else label[:39] + "…" for label in shown.index]
        bars = axes.barh(range(len(shown)), shown.values, tick_label=labels)
        axes.bar_label(bars, [figure(round(value, 2) if abs(value) >= 1 else value) for value in shown], padding=3)
        axes.margins(x=0.18)
        axes.set_xlabel(result.name + (f", largest {MAX_BARS} of {len(result)}" if len(result) > MAX_BARS else ""))
        scale = axes.xaxis
        scale.set_major_locator(plt.MaxNLocator(5))
    scale.set_major_formatter(lambda value, _: figure(value))
    axes.set_title(args.title or f"{result.name} by {args.by}", loc="left")
    plt.savefig(args.chart, dpi=150)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    for name in ("by", "value", "sheet", "chart", "title", "save"):
        parser.add_argument("--" + name)
    parser.add_argument("--take", default="sum", choices=["sum", "mean", "median", "min", "max"])
    parser.add_argument("--period", choices=PERIODS)
    parser.add_argument("--date-format", default="ISO8601")
    parser.add_argument("--decimal", default=".", choices=[".", ","])
    parser.add_argument("--skip", type=int, default=0)
    args = parser.parse_args()
    warnings.simplefilter("error", pd.errors.ParserWarning)  # pandas would drop the extra cells

    table = load(args)
    if table.empty:
        sys.exit("The table has a header and no rows.")
    if not args.by:
        return describe(table, args)
    result = group(table, args)
    print(result.map(figure).to_string(max_rows=MAX_PRINTED))
    if args.save and args.save.lower().endswith(".xlsx"):
        # A label that starts with = must stay text.
        text_stays_text = {"options": {"strings_to_formulas": False}}
        with pd.ExcelWriter(args.save, engine="xlsxwriter", engine_kwargs=text_stays_text) as writer:
            result.to_excel(writer)
    elif args.save:
        result.to_csv(args.save, encoding="utf-8-sig")
    if args.chart:
        draw(result, args)


if __name__ == "__main__":
    main()
