"""Writes the files in this folder with pandas, openpyxl and XlsxWriter. Run it here."""
import datetime as dt
import pandas as pd

sales = pd.DataFrame({
    "region": ["N & <S>", "N & <S>", "NA"], "day": [dt.date(2026, 1, 2), None, dt.date(1999, 12, 31)],
    "at": pd.to_datetime(["2026-01-02 00:00:00", "2026-01-02 09:30:15", None]), "n": [1, 2, 3], "price": [0.1, None, -2.5], "paid": [True, False, True],
})
for engine, options in {"openpyxl": {}, "xlsxwriter": {"options": {"date_1904": True}}}.items():
    with pd.ExcelWriter(engine + ".xlsx", engine=engine, engine_kwargs=options) as book:
        sales.to_excel(book, sheet_name="Sales", index=False)
        sales.set_index(["region", "n"])[["price"]].to_excel(book, sheet_name="Merged", startrow=2, startcol=1)
