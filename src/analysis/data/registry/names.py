"""The drugs that an intervention's name mentions, whether or not a dictionary has them."""

import re
from typing import NamedTuple

from analysis.data.dictionaries.drugs import SALTS, Drugs
from analysis.data.dictionaries.spelling import drug_key, plain, vocabulary, words

LISTED, GENERIC, CODE, OTHER = range(4)  # kinds of name, from the surest

_JOINED = re.compile(
    r"\s*(?:[+;&]|,\s|\s/|/\s|/(?=[A-Za-z]{3})|\b(?:and|or|plus|with|versus|vs|then|followed by)\b)", re.I
)
_DUMMY = re.compile(r"placebo|\bsham\b|\bvehicle\b|\bdummy\b|\bsaline\b", re.I)
_DOSE = re.compile(r"(?<![\w-])\d[\d.,]*\s*(?:mg|mcg|[uµμ]g|g|ml|iu|gy|%|units?)\b(?:\s*/\s*\w+)*", re.I)
_CODE = re.compile(
    r"\b(?:[A-Za-z]{1,8}-)?(?:[A-Z][A-Za-z]{0,7}-?|[A-Z]{2,5} (?=\d{3}))\d{2,8}(?:[A-Za-z]{1,3}\d?)?(?:-\d{2,5})?\b"
)
_CORE = re.compile(r"[A-Za-z]{2,}[- ]?\d{2,}(?:-\d+)?")  # ID-LV305 and LV305DNA are LV305
_NO_CODE = re.compile(
    r"(?:anti-?)?(?:cd|il|hpv|cldn|claudin|covid|day|days|week|cohort|arm|part|dose|group|cycle|level|every|q|d|b"
    r"|lu|ra|ga|tc|in|i|y|f|radium|iodine|yttrium|lutetium|type)-? ?\d{1,3}[a-z]?",
    re.I,
)
_STEM = re.compile(
    r"[a-z]{3,}(?:mab|nib|parib|ciclib|lisib|sertib|rasib|zomib|degib|stat|leucel|cabtagene|vec|cept|tide|lutamide"
    r"|estrant|tecan|taxel|platin|rubicin|limod|leukin|fusp|sartan|gliptin|gliflozin|siran|rsen|vir|clax|glipron)"
)
_REGIMEN = re.compile(r"m?(?:fol[fo]\w+|xel(?:ox|iri)|cape?ox|r?chop|gemox|sox|flot|f?[aet]c|tac|dcf|tpf)\d?")
# Words that name no particular drug.
_ORDINARY = SALTS | vocabulary(
    """a activated active adjuvant administration adt agent agents agonist albumin allogeneic alone an analog
    androgen antagonist anti antibody arm aromatase as at autologous b b12 b12b bacillus based bcg best bid
    biological blocker blood bound bsc c calmette cancer capsule capsules car care cart cell cells checkpoint chemo
    chemoradiation chemoradiotherapy chemotherapeutic chemotherapy choice cik cmf cohort combination combinations
    combined combo comparator concurrent control corticosteroid corticosteroids cream cycle cytokine d daily day
    days dc death dendritic deprivation device dosage dose doses dosing doublet drug drugs endocrine escalation
    expansion experimental extended fibrin first fixed for formulation gel gland gnrh group guerin high hormonal
    hormone human hyaluronidase i ii iii immune immunotherapy in induced induction infiltrating infusion inhibitor
    inhibitors injectable injection interferon interleukin intervention intramuscular intratumoral intravenous
    investigational investigator iv killer l1 level lhrh ligand line liposomal low lymphocyte lymphocytes
    maintenance maltose medication mg middle monoclonal monotherapy natural neoadjuvant nk no observation of
    ointment once only oral other part patch pd pdl1 pegylated peptide peptides phase physician pill platinum
    precision product programmed prostate qd radiation radiotherapy recombinant red reference regimen regimens
    release rescue sbrt sc schedule second single soc solution standard steroid steroids study subcutaneous sugar
    supportive surgery suspension syrup t tablet tablets tace taxane taxanes test the therapies therapy to topical
    treatment treatments tumor tumour twice uracil usual vaccine vitamin water week weekly weeks yttrium"""
)


class Name(NamedTuple):
    """`key` is what is compared, and `text` what is shown."""

    kind: int
    key: str
    text: str


def named_drugs(text: str, drugs: Drugs) -> list[list[Name]]:
    """For each drug in an intervention's name, the names that it goes by there: `MK-3475 (Keytruda)` is one drug."""
    found: list[list[Name]] = []
    for part in _JOINED.split(_DOSE.sub(" ", plain(re.sub(r"®(?!\d)", " ", text)))):
        if not _DUMMY.search(part):
            pieces = [names for piece in re.split(r"[()\[\]]", part) if (names := names_in(piece, drugs))]
            listed = {name for names in pieces for name in names if name.kind == LISTED}
            if pieces and len(listed) < 2 and all(len(names) == 1 for names in pieces):
                found.append(sorted({names[0] for names in pieces}))
            else:
                found += [[name] for names in pieces for name in names] or _other(part)
    return found


def names_in(text: str, drugs: Drugs) -> list[Name]:
    """The dictionary's drugs, codes and generic names in a text."""
    names = []
    for code in _CODE.findall(text):
        key, all_words = drug_key(code), words(text)
        listed = any(key in "".join(all_words[start:end]) for start, end, _ in drugs.spans(all_words))
        if not (listed or _NO_CODE.fullmatch(code) or drugs.find(code) or _REGIMEN.fullmatch(key)):
            core = drug_key(max(_CORE.findall(code), key=len, default=code))
            drug = drugs.resolve(core)
            names.append(Name(LISTED, drug_key(drug.name), drug.name) if drug else Name(CODE, core, code))
            text = text.replace(code, " ")
    left: list[str] = words(text)
    for start, end, drug in list(drugs.spans(left)):
        if not _is_ordinary(left[start:end]):
            names.append(Name(LISTED, drug_key(drug.name), drug.name))
        left[start:end] = [""] * (end - start)
    for word in left:
        if drug := drugs.misspelt(word):
            names.append(Name(LISTED, drug_key(drug.name), drug.name))
        elif _STEM.fullmatch(word) and word not in _ORDINARY:
            names.append(Name(GENERIC, word, word))
    return list(dict.fromkeys(names))


def _other(part: str) -> list[list[Name]]:
    """What is left of a name without its doses and forms, if that is short enough to be a name."""
    own = re.sub(r"[(\[].*", "", part).strip() or part
    own = re.sub(r"(?i)\banti[- ]\S+", "", own)  # a target, which many drugs share
    kept = [token.strip("()[]:.,-\"'") for token in own.split() if not _is_ordinary(words(token))]
    text = re.sub(r"^(\w+)\]", r"[\1]", " ".join(kept))  # an isotope keeps both its brackets
    return [[Name(OTHER, drug_key(text), text)]] if 0 < len(kept) <= 3 and len(drug_key(text)) > 2 else []


def _is_ordinary(some: list[str]) -> bool:
    return all(word in _ORDINARY or word.isdigit() or _REGIMEN.fullmatch(word) for word in some)
