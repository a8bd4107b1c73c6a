"""The message template of each `ReportEntryKind`, by report section. Entries are shown in this order."""

from realmwar.campaign.reports.entries import ReportEntryKind

REJECTION_TEMPLATES = {
    ReportEntryKind.SYSTEM_OFF: "The {subject} order cannot be carried out: this game's rules have "
    "{name} switched off.",
    ReportEntryKind.NO_SUCH_COMMANDER: "An order cannot be carried out: the realm has no commander '{subject}'.",
    ReportEntryKind.NO_SUCH_UNIT: "An order names a unit that the realm does not have: '{subject}'.",
    ReportEntryKind.NO_SUCH_REGION: "An order cannot be carried out: there is no region '{subject}'.",
    ReportEntryKind.NO_SUCH_TROOPS: "The levy at {region} is dropped: the rules have no troop type '{subject}'.",
    ReportEntryKind.NO_WAY: "{commander} cannot march from {region}: no way there is open to his force. "
    "Troops need ships to cross the sea, and ships cannot go inland.",
    ReportEntryKind.NO_ROUTE: "{commander} halted at {region}: the next route or region of his march is gone.",
    ReportEntryKind.NO_SHIPS: "{commander} halted at {region}: he has too few ships to carry his troops.",
    ReportEntryKind.NOT_HELD: "An order for {region} cannot be carried out: the realm does not hold it.",
    ReportEntryKind.NO_RECRUITS: "The levy at {region} is dropped: the region gives no {troops}.",
    ReportEntryKind.NO_MONEY: "No spy network can be set up at {region}: the treasury lacks the "
    "{figure:,} that it costs.",
    ReportEntryKind.NO_VACANCY: "No commander can be appointed at {region}: the realm has as many as it may.",
    ReportEntryKind.TOO_MANY_SPIES: "No spy network can be set up at {region}: the realm has as many as it may.",
    ReportEntryKind.TERM_UNSERVED: "{commander} cannot be dismissed: he has {turns} of his first term to serve.",
    ReportEntryKind.WAY_TOO_LONG: "{commander} cannot march from {region}: a march may have at most {figure:,} steps.",
    ReportEntryKind.NO_HANDOVER: "{commander} halts at {region}, and cannot take over that force: the "
    "realm has no such commander, "
    "or he is to take over a force himself, or his march ends off the way.",
    ReportEntryKind.WORLD_FULL: "An order for {region} cannot be carried out: the game holds as many {name} as it can.",
}
"""The entries for an order that is dropped."""
DELAY_TEMPLATES = {
    ReportEntryKind.BESIEGED_IN: "{commander} cannot march out of {region} while it is besieged. His order stands.",
    ReportEntryKind.LAID_UP: "{commander} is laid up at {region} and cannot march. His order stands.",
    ReportEntryKind.AWAITS_FORCE: "{commander} waits at {region} for the force that he is to take over. "
    "His order stands.",
    ReportEntryKind.LEVY_WAITS: "The levy of {troops} at {region} waits: there is no money, or the region is besieged, "
    "sacked or laid waste.",
    ReportEntryKind.LEVY_HELD_BACK: "The levy of {troops} at {region} waits: the game holds as many units as it can.",
}
"""The entries for an order that is kept, and retried in the next turn."""
TEMPLATES_BY_SECTION: dict[str, dict[ReportEntryKind, str]] = {
    "orders": REJECTION_TEMPLATES | DELAY_TEMPLATES,
    "diplomacy": {
        ReportEntryKind.WAR_DECLARED: "War has broken out with {other}.",
        ReportEntryKind.WAR_ENDED: "The war with {other} has ended.",
    },
    "marches": {
        ReportEntryKind.ARRIVED: "{commander} arrived at {region}.",
        ReportEntryKind.TOOK_OVER: "{commander} took over a force of {figure:,} men at {region}.",
        ReportEntryKind.MARCHED: "{commander} is on the march, last at {region}. Steps to go: {figure:,}.",
        ReportEntryKind.STOPPED: "{commander} stopped at {region} on meeting a force of {other}.",
        ReportEntryKind.TURNED_BACK: "{commander} met a larger force of {other} head-on "
        "and was turned back to {region}.",
        ReportEntryKind.MARCH_ABANDONED: "{commander} gave up his march at {region}, "
        "where the enemy had the upper hand.",
        ReportEntryKind.DESTINATION_FELL: "{region}, where {commander} is bound, has passed to {other}. "
        "His order stands.",
        ReportEntryKind.LEFT_BEHIND: "{commander} reached {region} without some followers, who were not "
        "on his way. Units: {figure:,}.",
        ReportEntryKind.ATTRITION: "{commander} lost {men} on the hard road to {region}.",
        ReportEntryKind.STORM: "{commander} lost {men} in a storm off {region}.",
        ReportEntryKind.HARD_MARCH: "The troops of {commander} are weary from a whole turn on the road.",
    },
    "battles": {
        ReportEntryKind.DECLINED: "At {region} our {name} declined battle with {other}{odds}.",
        ReportEntryKind.ENEMY_DECLINED: "At {region} our {name} offered battle{odds}, but {other} avoided it.",
        ReportEntryKind.CAUGHT: "At {region} our {name} tried to avoid battle{odds}, but {other} caught it.",
        ReportEntryKind.FORCED_TO_FIGHT: "At {region} our {name} had to fight {other} for the city{odds}.",
        ReportEntryKind.MANOEUVRED: "Our troops manoeuvred around {region}, and lost {men}.",
        ReportEntryKind.HARASSED: "The enemy harassed our troops at {region}, and killed {men}.",
        ReportEntryKind.WON: "We won a battle at {region}, and lost {men}.",
        ReportEntryKind.DREW: "We drew a battle at {region}, and lost {men}.",
        ReportEntryKind.LOST: "We were defeated at {region}, and lost {men}.",
        ReportEntryKind.TOOK_SHELTER: "Our beaten force took shelter in {region}.",
        ReportEntryKind.RELIEF_FAILED: "The relief force cut its way into {region}, but lost its supplies.",
        ReportEntryKind.RETREATED: "Our force retreated from {region} to {name}.",
        ReportEntryKind.TOOK_SHIP: "Our beaten troops took to their ships at {region}, and lie off {name}.",
        ReportEntryKind.CUT_OFF: "Our beaten force at {region} had nowhere to retreat to, and was lost: {men}.",
    },
    "sieges": {
        ReportEntryKind.BESIEGING: "We have besieged {region}, held by {other}, for {turns}.",
        ReportEntryKind.BESIEGED: "{other} has besieged {region} for {turns}.",
        ReportEntryKind.SIEGE_LIFTED: "The siege of {region} is lifted.",
        ReportEntryKind.KEPT_FROM_CITY: "A manoeuvring enemy kept our troops from taking {region}.",
        ReportEntryKind.BRIBED: "Our spies bought an officer of the garrison of {region}{price}.",
        ReportEntryKind.BRIBE_REFUSED: "Our spies tried to buy an officer of {region}{price}, and failed.",
        ReportEntryKind.REPULSED: "Our assault on {region} was repulsed, and cost {men}.",
        ReportEntryKind.HELD_WALLS: "The garrison of {region} repulsed an assault, and lost {men}.",
        ReportEntryKind.STORMED: "Our troops stormed the walls of {region}, and lost {men}.",
        ReportEntryKind.TOOK_BY_ASSAULT: "We took {region} from {other} by assault.",
        ReportEntryKind.TOOK_BY_SURRENDER: "{region}, held by {other}, surrendered to us.",
        ReportEntryKind.TOOK_UNDEFENDED: "We took {region} without a siege.",
        ReportEntryKind.SACKED: "Our troops sacked {region}{price}.",
        ReportEntryKind.FELL_BY_ASSAULT: "{other} took {region} by assault.",
        ReportEntryKind.FELL_BY_SURRENDER: "{region} surrendered to {other}.",
        ReportEntryKind.FELL_UNDEFENDED: "{region} was undefended, and fell to {other}.",
        ReportEntryKind.GARRISON_LOST: "Our garrison of {region} was lost with the city: {men}.",
    },
    "supply": {
        ReportEntryKind.ATE_STORES: "Our troops at {region} have no supply line, and ate from their "
        "baggage. Rations left: "
        "{figure:,}.",
        ReportEntryKind.HUNGRY: "Our troops at {region} have no supply line, and lacked {figure}% of their food.",
        ReportEntryKind.STARVED: "Hunger cost {men} at {region}.",
        ReportEntryKind.WINTERED: "Our troops suffer from a winter abroad at {region}.",
    },
    "economy": {
        ReportEntryKind.STARTING_FUNDS: "The treasury opened with {money:,}.",
        ReportEntryKind.REVENUE: "Our regions paid {money:,}.",
        ReportEntryKind.UPKEEP: "Upkeep cost {money:,}.",
        ReportEntryKind.UNPAID: "The treasury fell {figure:,} short of the troops' pay.",
        ReportEntryKind.DESERTED: "For want of pay, {men} deserted at {region}.",
        ReportEntryKind.RECRUITED: "We raised {men} of {troops} at {region}{price}.",
        ReportEntryKind.UNITS_ENLARGED: "Our new {troops} at {region} were too many for units of "
        "the usual size, and formed "
        "{figure:,} larger.",
        ReportEntryKind.DISBANDED: "We sent {men} home from {region}.",
        ReportEntryKind.REVOLTED: "{region} revolted, and went over to {other}.",
        ReportEntryKind.REBELS_ROSE: "{men} took up arms for us at {region}.",
    },
    "commanders": {
        ReportEntryKind.APPOINTED: "{commander} took up a command at {region}.",
        ReportEntryKind.DISMISSED: "{commander} was dismissed.",
        ReportEntryKind.RANKED: "{commander} now has seniority {figure:,}.",
        ReportEntryKind.FELL_ILL: "{commander} fell ill at {region}, and is laid up for {turns}.",
        ReportEntryKind.WOUNDED: "{commander} was wounded at {region}, and is laid up for {turns}.",
        ReportEntryKind.SURVIVED_PLOT: "{commander} survived an attempt on his life at {region}, "
        "and is laid up for {turns}.",
        ReportEntryKind.DIED_OF_ILLNESS: "{commander} died of illness at {region}.",
        ReportEntryKind.DIED_OF_WOUNDS: "{commander} died of his wounds at {region}.",
        ReportEntryKind.ASSASSINATED: "{commander} was assassinated at {region}.",
        ReportEntryKind.ESCAPED: "{commander}, alone among enemies, escaped to {region}.",
        ReportEntryKind.CAPTURED: "{commander}, alone among enemies, was captured at {region}.",
        ReportEntryKind.CHIEF_DIED: "The loss of {commander}, the commander in chief, has shaken all our troops.",
        ReportEntryKind.REBELLED: "{commander} rebelled at {region}, and {men} followed him.",
        ReportEntryKind.DEFECTED: "{commander} came over from {other} at {region}, with {men}.",
    },
    "intelligence": {
        ReportEntryKind.SPIES_PLACED: "We set up a spy network at {region}{price}.",
        ReportEntryKind.SPIES_STRUCK: "Our spies at {region} made an attempt on a commander of {other}.",
        ReportEntryKind.SAW_ARMY: "{other} has about {figure:,} men at {region}.",
        ReportEntryKind.SAW_FLEET: "{other} has a fleet of about {figure:,} men at {region}.",
    },
}
