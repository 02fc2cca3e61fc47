"""Real diseases, by therapeutic area and market. All that the simulator says about them is made up."""

import pandas as pd

# Area: (its share of molecules, {market: indications}). A star marks a rare disease.
_AREAS = {
    "Solid tumours": (22, {
        "Lung cancer": "Non-small cell lung cancer, Small cell lung cancer*, Mesothelioma*",
        "Women's cancers": "Breast cancer, Ovarian cancer, Cervical cancer",
        "Digestive cancers": "Colorectal cancer, Pancreatic cancer*, Gastric cancer, Liver cancer",
        "Urological cancers": "Prostate cancer, Bladder cancer, Renal cell carcinoma",
        "Other solid tumours": "Melanoma, Glioblastoma*, Soft tissue sarcoma*, Head and neck cancer",
    }),
    "Blood cancers": (10, {
        "Leukaemia": "Acute myeloid leukaemia*, Chronic lymphocytic leukaemia, Acute lymphoblastic leukaemia*",
        "Lymphoma": "Diffuse large B-cell lymphoma, Follicular lymphoma, Hodgkin lymphoma*",
        "Marrow cancers": "Multiple myeloma, Myelofibrosis*, Myelodysplastic syndrome*",
    }),
    "Neurology": (11, {
        "Neurodegeneration": "Alzheimer's disease, Parkinson's disease, Huntington's disease*, Motor neurone disease*",
        "Pain": "Migraine, Neuropathic pain, Postoperative pain",
        "Other neurology": "Multiple sclerosis, Epilepsy, Spinal muscular atrophy*",
    }),
    "Psychiatry": (5, {
        "Mood and anxiety": "Major depression, Bipolar disorder, Generalised anxiety disorder",
        "Other psychiatry": "Schizophrenia, Insomnia, Opioid dependence",
    }),
    "Infection": (11, {
        "Viral infections": "HIV infection, Hepatitis B, Hepatitis C, Influenza, Cytomegalovirus infection",
        "Other infections": "Bacterial pneumonia, Tuberculosis, Urinary tract infection, Invasive aspergillosis*",
    }),
    "Immunology": (9, {
        "Rheumatology": "Rheumatoid arthritis, Systemic lupus erythematosus, Gout, Systemic sclerosis*",
        "Dermatology": "Psoriasis, Atopic dermatitis, Alopecia areata, Pemphigus*",
    }),
    "Metabolism": (8, {
        "Diabetes and obesity": "Type 2 diabetes, Type 1 diabetes, Obesity",
        "Inherited metabolic disease": "Fabry disease*, Gaucher disease*, Pompe disease*, Phenylketonuria*",
    }),
    "Cardiovascular": (6, {
        "Heart disease": "Heart failure, Atrial fibrillation, Acute coronary syndrome",
        "Vascular disease": "Hypertension, Hypercholesterolaemia, Stroke, Pulmonary arterial hypertension*",
    }),
    "Respiratory": (5, {
        "Airway disease": "Asthma, Chronic obstructive pulmonary disease, Allergic rhinitis, Chronic cough",
        "Rare lung disease": "Cystic fibrosis*, Idiopathic pulmonary fibrosis*",
    }),
    "Gastroenterology": (5, {
        "Bowel disease": "Crohn's disease, Ulcerative colitis, Irritable bowel syndrome, Coeliac disease",
        "Liver disease": "Steatohepatitis, Primary biliary cholangitis*",
    }),
    "Haematology": (4, {
        "Bleeding disorders": "Haemophilia A*, Haemophilia B*, Immune thrombocytopenia*",
        "Anaemias": "Sickle cell disease*, Beta thalassaemia*, Renal anaemia",
    }),
    "Ophthalmology": (4, {
        "Retinal disease": "Macular degeneration, Diabetic macular oedema, Retinitis pigmentosa*",
        "Other eye disease": "Glaucoma, Dry eye disease, Uveitis",
    }),
}  # fmt: skip

AREA_SHARES = pd.Series({area: share / 100 for area, (share, _) in _AREAS.items()})
DISEASES = pd.DataFrame(
    {"indication": name.rstrip("*"), "market": market, "therapeutic_area": area, "rare": name.endswith("*")}
    for area, (_, markets) in _AREAS.items()
    for market, names in markets.items()
    for name in names.split(", ")
)
DISEASES["cancer"] = DISEASES["therapeutic_area"].isin(["Solid tumours", "Blood cancers"])
