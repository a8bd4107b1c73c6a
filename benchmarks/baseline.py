"""The storage baseline: the time that bare SQLite takes to read and rewrite every unit row."""

import sqlite3
import statistics
import tempfile
import time


def measure_baseline_seconds(unit_count=100_000, run_count=5):
    durations = []
    with tempfile.TemporaryDirectory() as scratch_directory:
        database = sqlite3.connect(f"{scratch_directory}/baseline.db")
        database.executescript("""
            pragma journal_mode=wal;
            create table unit(id integer primary key, key text, realm int, region int,
                              kind int, men int, stance int, morale int);
            create index by_realm on unit(realm);
            create index by_region on unit(region);
        """)
        database.executemany(
            "insert into unit values(?,?,?,?,1,200,2,8)",
            ((index, f"unit-{index}", index % 20, index // 20) for index in range(unit_count)),
        )
        database.commit()
        for _ in range(run_count):
            start = time.perf_counter()
            rows = database.execute("select id, realm, region, kind, men, stance, morale from unit").fetchall()
            database.executemany(
                "update unit set men=?, morale=? where id=?", [(row[4] - 1, row[6] - 1, row[0]) for row in rows]
            )
            database.commit()
            durations.append(time.perf_counter() - start)
    return statistics.median(durations)
