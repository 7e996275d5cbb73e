"""The built-in tuners by name. Nothing is imported until one is used."""

TUNERS = {
    "none": "deadheat.tuning.untuned:Untuned",
    "brute-force": "deadheat.tuning.brute_force:BruteForce",
    "f-race": "deadheat.tuning.f_race:FRace",
    "hoeffding-race": "deadheat.tuning.hoeffding_race:HoeffdingRace",
    "screen-and-select": "deadheat.tuning.screen_and_select:ScreenAndSelect",
    "iterated-race": "deadheat.tuning.iterated_race:IteratedRace",
    "model-race": "deadheat.tuning.model_race:model_race",
}
DEFAULT_TUNER = "model-race"
