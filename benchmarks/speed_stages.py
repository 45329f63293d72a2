"""Packs, renders and signs every conversation of an export on all cores, through the public API. Prints how many.

python benchmarks/speed_stages.py EXPORT
"""

import os
import sys
from multiprocessing import Pool

from toffee_app import pack, read, render, save


def all_stages(conversation):
    bundle = pack(conversation)
    save(bundle, os.devnull)
    return render(bundle)


if __name__ == "__main__":
    with Pool() as pool:
        print(sum(map(bool, pool.imap_unordered(all_stages, read(sys.argv[1]), chunksize=8))))
