"""Replace the usual hook, which would also pack any nltk_data found on this machine. Triage needs none."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("nltk", includes=["VERSION"])
