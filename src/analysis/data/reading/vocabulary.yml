# How vendors and analysts spell things. Letter case and punctuation never matter. docs/own-data.md explains the rules.

# Phasebook's column: other headers for it, the likeliest first.
headers:
  project_id: [id, project code, project number, program id, programme id, asset id, record id]
  molecule: [drug name, drug, primary drug name, drug primary name, generic name, compound, compound name, molecule name,
             product name, product, asset, asset name, candidate]
  trial_id: [nct id, nct number, nct, nct no, study id, trial number]
  company: [lead company, company name, companies, sponsor, lead sponsor, developer, originator, lead company name]
  indication: [disease, indication name, indications, drug disease, disease name, condition, conditions]
  market: [market name, market segment, disease family]
  therapeutic_area: [disease group, therapy area, therapeutic areas, therapeutic category, disease area, area, ta]
  mechanism: [mechanism of action, mechanisms of action, mode of action, moa, mechanisms, target, targets, drug target]
  product_type: [modality, molecule type, drug type, drug classification, technology]
  phase: [current phase, development phase, development stage, clinical phase, highest phase, highest phase reached,
          latest phase, phase reached, stage, trial phase, phases]
  status: [development status, current status, project status, program status, programme status, global status,
           disease status, highest status, outcome, trial status, study status]
  phase1_start: [phase1 start date, phase1 date, start of phase1, phase1 started]
  phase2_start: [phase2 start date, phase2 date, start of phase2, phase2 started]
  phase3_start: [phase3 start date, phase3 date, start of phase3, phase3 started]
  phase_start: [phase start date, start date, trial start, trial start date]
  outcome_date: [decision date, date of outcome, end date, status date, discontinuation date]
  # Decision inputs. Like any header here, these may end in a unit: `Cost ($M)`.
  cost: []
  value: []
  peak_sales: []
  phase1_cost: []
  phase2_cost: []
  phase3_cost: []
  review_cost: []
  must_fund: []
  readout_date: []
  override_phase1: [phase1 override]
  override_phase2: [phase2 override]
  override_phase3: [phase3 override]
  override_review: [review override]
  override_reason: [reason for override]

# The analyses add columns of these names to a table's rows, so a feature must go by another.
reserved: [passed, fate, cutoff, window, group, fold, paper, phasebook, similarity, years_in_phase, review_status]

# A file with a `trial_id`, or one of these headers, may list trials and not projects.
trial_headers: [trialphase, trialstatus, studystatus]

# Numbered phases such as 2, Ph2b and I/II follow a pattern, and are not listed.
stages:
  preclinical: [preclinical, pre clinical, discovery, research, ind, ind filed, ind enabling]
  filed: [filed, filing, nda, bla, maa, nda bla, bla nda, nda filed, bla filed, submitted, submission, pre registration,
          preregistration, registration, under review, regulatory review]
  approved: [approved, approval, registered, launched, marketed, on the market, approved or marketed,
             withdrawn from market, withdrawn from the market, market withdrawal]

statuses:
  ongoing: [ongoing, on going, active, in progress, in development, running, open, recruiting, not yet recruiting,
            active not recruiting, enrolling, enrolling by invitation, planned, on hold, pending, completed]
  failed: [failed, failure, fail, discontinued, suspended, no development reported, ndr, abandoned, terminated, stopped,
           halted, ceased, inactive, cancelled, canceled, rejected]
  succeeded: [succeeded, success, successful, passed, pass, advanced, progressed]
  withdrawn: [withdrawn]

"yes": ["yes", "y", "true", "1", "x", "✓", "✔", "☑", ja, oui, wahr, vrai]
"no": ["no", "n", "false", "0", nein, non, falsch, faux]

# Unlike the rest, these keep their punctuation. `None` and `NA` can be values too: docs/own-data.md says when.
blanks: ["", "-", "--", "–", "—", "?", ".", n/a, n.a., nan, nat, <na>, "null", unknown, tbd, not available,
         not applicable, undisclosed, "#n/a", "#value!", "#div/0!", "#ref!"]
