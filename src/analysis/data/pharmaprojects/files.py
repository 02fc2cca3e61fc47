"""The published files, and where they come from."""

from pathlib import Path

from analysis.data.downloads import SERVER, Release, fetch

RELEASES = (
    Release(
        "ericminikel",
        "genetic_support",
        "b84cf0580b7df1af14b2c72068ed42b5aa0c52a4",
        {
            "areas.tsv": "279e0c8295059171ad94b679548018e20e73736b192bda5bd775e5932920f5e2",
            "gene_lists/ab_tractable.tsv": "132bb41cc261c9658f1f6e28f1eb34eed89e30c3a1efe637f8681991da590dfd",
            "gene_lists/catalytic_receptors.tsv": "2b622e4d6d872f2b4307544c224c8288b5f45578c5ed2c5d7cad51b321ec16de",
            "gene_lists/enzymes.tsv": "8ad2afdc51df6f3c16c56b7e3a26969e7cad114666805e8d9bdab392d6faf02b",
            "gene_lists/ion_channels.tsv": "649686347cec3ae454443ddc9a69d515927ae0e2e0aba9067d02cc2585687241",
            "gene_lists/kinases.tsv": "a822e913d8829dc5db63bca3ee3a7189101d67bff4e1716a6387b1cd238251ca",
            "gene_lists/nuclear_receptors.tsv": "15a174d3a3a15f17aa024fda0e9966010ac0200eb15010d7ecf7a240d8b2b1ad",
            "gene_lists/rhodop_gpcr.tsv": "16eb7b5a24694b2d3e919da80a557ec15e4e5498ba34a64fff51ecfd737aaefb",
            "gene_lists/sm_tractable.tsv": "e982cd162615bc90a19c3b2824ef65c4cbbb13fa9de2af7461c7307bcb1b2295",
            "gene_lists/transporters.tsv": "3757ccbfb8e4427abe724e678daf124b61f135f266515cc19767cea2f26e9a83",
            "indic.tsv": "a9524237f97fba7a70a71187fd078d5f16bc0e64bb740c42cf15d3dd41ccd877",
            "indic_topl_match.tsv": "5c2716f89c2fb1d0dbd070cfaa75354a044acc60e868e023282880e83700dfff",
            "mesh_tree.tsv": "96b87ccd1d85f25ff92c3afa2ef0080a4a6ca28ef56af28560eeebf815c0b8e1",
            "nelson_2015_supplementary_dataset_2.tsv": (
                "709f7829654fbc0c4029b751d827183bcc17cd261133200a10d7e982362ec081"
            ),
            "nelson_2015_supplementary_dataset_3.tsv": (
                "f265c9bed9f4875af9da79e624e46fd7f0b6a255794a9c487e8b7b020886edb4"
            ),
            "pp.tsv": "db1bda5367759fb223f9d6c4dcb8bf13eaf50229289c5f6ac152b4478f6e4fdb",
        },
    ),
    Release(
        "AbbVie-ComputationalGenomics",
        "genetic-evidence-approval",
        "1a3a07fce7272b7517b0b99dabdf41c929997eab",
        {
            "Gene_standardization.tsv": "0ac0ee950d3fb5599baf0e4fd1ceb0f8277190fb446f545e36c64ffe9aa65172",
            "MeSH_standardization.tsv": "54c1483e6db3e4a5394fe7522b2a795de961a960679ebbf60e8054eb1ae9a3a6",
            "Target_Properties.tsv": "8496292a2f1887982b43497e1c8c79cc90341a6ad39064481e282a0dec732daf",
            "target_indication.tsv": "2eb137d92c43bd82253c0201b1c3dad1b4778360e60f6f192441fdc1dcc98746",
        },
    ),
)


def fetch_files(server: str = SERVER, releases: tuple[Release, ...] = RELEASES) -> dict[str, Path]:
    """Each file's path on this machine, by its name without the extension."""
    return {path.stem: path for path in fetch(releases, "pharmaprojects", server).values()}
