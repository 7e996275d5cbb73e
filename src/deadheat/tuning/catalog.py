"""The built-in tuners by name. Nothing is imported until one is used."""

TUNERS = {
    "none": "deadheat.tuning.untuned:Untuned",
    "iterated-race": "deadheat.tuning.iterated_race:IteratedRace",
}
DEFAULT_TUNER = "iterated-race"
