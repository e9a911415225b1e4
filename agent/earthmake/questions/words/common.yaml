# Words for every topic. In all files of words, case, accents and hyphens do not count. The sections are:
#   topic       whose words they are; by default climate
#   filler      function words, courtesies and verbs of asking. Never a negation, a condition, a number or a thing.
#   idioms      filler of several words
#   synonyms    for each kind of token, such as term or experiment, the phrases for each value
#   phrases     words that mean several things at once
#   true_where  for a term, the facts of which one makes it true of a plan, so that no recipe need read it. Facts are
#               the plan's operations, the question's parts and traits, what the plan's data are, and "always".
#   nouns       terms that do nothing but restate the plan, each with its words and the facts that make it true
#   patterns    for words with a number: a `regex`, and for each kind of token its value, in which {1} is the first group
#   only_with   regular expressions. The file's words then count only in a question that matches one, and come first.
topic: every
filler: >-
  a able about according across actual actually again all along already also although among amongst an analyse analysed
  analyze analyzed and any anything apiece appear appears appreciate approximately are around arrive as ask asked asking
  asks assessed associated at attached available based basically be became become becomes been being between
  both but by calculate calculated calculating came can check cite come comes compute computed computing concerning
  confirm consider considering contain contained contains corresponding could counting covered covering covers create
  curious d derive derived describe determine diagnose diagnosed did display do does doing done draw during each
  either entire estimate estimated estimating evaluated ever every exactly examine exhibit exhibits experience
  experienced experiences explore express expressed expressing extract find follow followed follows for found from full
  get gets getting give given gives giving goes going gone got guess had happen happened has have having he held hello
  help her here hey hi his hope hoping how i ie illustrate implied implies imply in include included includes including
  inclusive indicate indicates individually infer inferred
  inside interested into investigate is it its itself just kindly know
  let lets lie lies like list listed ll load loaded look looking looks love make making me measure measured measures
  measuring mine much my myself namely near need needed needs obtain obtained occur occurred occurs of ok okay on open
  our ours over overall own please possible precisely print produce provide provided pull quantified quantify
  quantitatively quick quickly quote re read really recall recompute recorded redo regarding remind repeat report
  reported respective respectively resulting return reveal reveals roughly s said same saw say says see seem seems seen
  sees separately she should show showing shown shows simply sit sits so some something sorry spanning specifically
  stand stands stated stored such suggest suggests summarise summarize supplied suppose sure tabulate tabulated take
  taken taking tell tells thank thanks that the their theirs them themselves then there these they think thinking this
  those though throughout thus to told too try trying under undergo undergoes us use using ve verify via view visualise
  visualize want wanted was we went were what whether which while who whole whose with within wonder wondering work
  would write yield yields you your yours
  basic closely complete conventional classic classical even fairly handy main nice numerical numerically opened
  particular pretty put puts quite regard regards relevant remember reporting somewhat still supply traditional
  treating uhh usual very viewed well working works
  breakdown diagnostic diagnostics disk metric metrics parameter parameters set sets visualisation visualization
  analysis answer answers archive data dataset datasets directory estimates example figure figures file files folder
  graph chart information method methods nc netcdf numbers output outputs quantity question record records result
  results size statistic statistics stats summary table tables unit units value values variable variables
idioms: [in order to, break down, broken down, sorry if this is basic, side by side, I m, for reference, for context,
  for comparison, for instance, out of curiosity, one number, a number, single number, a single value, one value,
  this one, over the course of, in the course of, if possible, if you can, if you could, if I use, if I only use,
  if we use, using only, use only, only using, work out, figure out, find out, look up, i e, in terms of, as a whole,
  if so, if any, and if so, the one, which one, that one, best estimate, central estimate, kind of, going by, ends up,
  end up, turn out, turns out, comes out, come out, at all, as well, as well as, et al, as defined by, defined as,
  defined by, as measured by, by how much, and by how much, give both numbers, both numbers, how big, how large,
  ballpark, sanity check, with regard to, to use, split up, write up, writing up, this way, that way]
synonyms:
  role:
    reference: [relative to, compared to, compared with, compared against, against, versus, vs, than, minus]
