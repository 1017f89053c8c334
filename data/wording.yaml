# What an encoder with `tidy: true` drops or rejects, by language. All of it is model-written.
# The phrases are regular expressions, in any letter case. A detector keeps its own copy of them.
# After a change, raise `VERSION` in benchmark/methods/tidier.py.
#
# A phrase is dropped only from the start or the end of a text, and never from a quotation.
#
#   set_off     is dropped where punctuation parts it from the rest. So are the next three
#   opening     also from the start without any, unless a capital follows, as in a title
#   closing     also from the end without any, after three words, unless it has a capital
#   either_end  is both, after any number of words
#   fragments   are rejected where they are the whole text
#   fillers     ask for nothing. Courtesy stays where only they or a fragment would remain
#   small_talk  keeps it too, with one other word at most, as in "it works now, thanks". This holds
#               where a training row is courtesy alone
#   answers     are read as their first group, since "no, thank you" thanks nobody
#   refusals    are rejected, unless the nearest training row is one too
#   negations   make a training row count as such a refusal
#   state_questions are rejected where their intent is a command
#   orders      make an intent a command, if a third of its rows are such and none asks about a state

en:
  either_end: ['(?<!\b(say|says|said|spell|word|for|to) )(please|pls|plz|kindly)']
  opening:
    # A greeting needs a sentence after it, which "good morning routine" and "hey jude" lack.
    - (hi+|hel+o+|hey+|hiya|howdy|greetings|good (morning|afternoon|evening|day))( (there(?! (is|are|was|were|has|have|seems)\b)|again|sir|madam|ma'?am|guys|folks))?(?! (?!(i|im|we|my|our|it|there (is|are|was|were|has|have|seems)|this|am|is|are|do|does|did|has|have|can|could|will|would|may|how|what|whats|when|where|which|who|why|please|pls|just|need|want|hi|hello|good|\w+ (a|an|the|my|me|some|it|this))\b)\w)
    - dear (sir( or madam|/madam)?|madam|team)
    - excuse me
    - (thanks|thank you)(?= (can|could|how|what|where|when|now)\b)
    - sorry to (bother|trouble|disturb) you(,? but)?
  closing:
    - (?<!\b(to|say|says|said|saying|spell|word|phrase|song|called|a|the|of|for|big|many|and|i|we|my|our|him|her|them) )(many |and )?(thanks|thank (you|u)|thankyou|thx|thnx)( (so|very) much| a (lot|bunch|million)| again| kindly| sir)?( in advance)?( for (your|the|all the|any) (help|time|support|assistance|patience)| for helping( me)?)?( (good)?bye)?
    - (kind|best|warm) regards
    - (?<!\b(to|say|saying|i|we|you|they) )have a (nice|good|great|lovely|wonderful) (day|evening|weekend|one)
  set_off:
    - (hi+|hel+o+|hey+|dear|good (morning|afternoon|evening|day))( there| to)?,? (team|all|everyone|everybody|you|bot|friend|mate|support( team)?|customer (service|support))
    - (hi|hello|hey|dear) (?-i:\p{Lu}\p{Ll}+)
    - (ok|okay|alright|great|perfect|cool|awesome|brilliant|lovely|got it)[,.!]? (thanks|thank you|thx)( (so|very) much| a lot)?
    - (i )?hope (you(['’]re| are) (doing )?(well|ok|okay|good|fine)|you(['’]re| are) having a \w+ day|all is well|this (message )?finds you well)( today)?
    - how are you( doing)?( today)?
    - (i(['’]d| would)? )?(really |greatly )?appreciate (it|your help|any help|the help)
    - ((any )?help (is|would be) )?(much|greatly) appreciated
    - (many )?thanks[,\n]\s?(?-i:\p{Lu}\p{Ll}+)( (?-i:\p{Lu}\p{Ll}+))?$
    - ((kind|best|warm) )?regards(,?\s(?-i:\p{Lu}\p{Ll}+)( (?-i:\p{Lu}\p{Ll}+))?)?
    - if you don['’]?t mind
    - (a |just a |one )?quick question
    - morning|yo
    - sorry|pardon me
    - cheers|ta|ty
    - bye|goodbye|take care
    - best wishes|all the best|sincerely
  fragments: >-
    a, an, the, this, that, these, those, i, me, my, mine, you, your, he, him, his, she, her, it, its,
    we, our, they, them, their, am, is, are, was, were, be, been, do, does, did, have, has, had, can,
    could, will, would, shall, should, may, might, must, and, or, but, if, so, because, than, as, of,
    to, for, from, with, by, at, in, into, on, about, how, what, when, where, which, who, why, there,
    some, any, not, just, please, um, uh, hmm, i'm, it's, what's, i want, i want to, i need, i need to,
    i would like, i'd like, can i, can you, could you, do you, how to, how do i, how can i, what is,
    is there, i have
  fillers: >-
    ah, aw, aww, oh, ooh, wow, well, gee, yay, phew, ha, haha, lol, ok, okay, alright, super, nice, cool,
    great, good, perfect, awesome, amazing, brilliant, excellent, fantastic, wonderful, lovely, sweet,
    really, very, much, big, huge, special, again, anyway, dear, man, mate, buddy
  answers: ['(yes|yeah|yep|no|nope|nah)\W+(thanks|thank (you|u)|thx|please)']
  refusals:
    # An order. Before these verbs, "don't" opens a statement with no subject, or a reminder.
    - (^|^[^.!?;]*, )((please|pls|just|no|but|so) )*(do not|don['’]?t) (?!.*[,.;] ?(just|but|only|instead)\b)(?!(disturb|recieve|you|u|i|we|they|know|understand|have|see|remember|recall|think|believe|like|recogni[sz]e|get|work|seem|forget|let me forget|mind|worry|care|find|feel|receive|mean|really|even|quite|want|wanna|need|wish)\b)\w
    # A wish. With a second clause it may go on to a request, and with "any more" it may cancel.
    - ^((no|wait|actually|but),? )*((i|we) )?((really|actually|just) )?(do not|don['’]?t|no longer(?= \w+ to\b)) (really )?(want|wanna|need|wish)\b(?!(?! to\b).*\bany ?more\b)(?! to (forget|miss|lose|wait|be|get|run)\b)(?!.*\b(but|and|so|just|instead|cancel it)\b)[^,.!?;]*$
    - ^((no|wait|actually|but),? )*(there is |there['’]?s )?no need (to|for)\b[^,.!?;]*$
    - ^no [\w ]{1,30} (needed|required|necessary)$
    - ^(i|we) (never asked|(did not|didn['’]?t) ask) (you )?to (?!be\b)[^,.!?;]*$
    - ^i(['’]d| would) (rather|prefer) not \w[^,.!?;]*$
  negations: ['^(no|not|nope|nah|never)\b', '\b(do not|don[''’]?t|no longer) (really )?(want|wanna|need|wish)\b']
  state_questions:
    - ^(is|are|was|were) (the|my|our|all|any)\b
    - ^(did|has|have) (i|we|the|my|anyone|someone)\b
    - ^(who|which|why (is|are)|when (did|was))\b
  orders: ['^(turn|switch|power|put|lock|unlock|(open|close|shut) (the|my|all)|start|stop|set|raise|lower|enable|disable|arm|disarm|activate|deactivate|block|unblock|freeze|cancel|delete|reset)\b']
  small_talk: >-
    i, me, my, we, us, our, you, your, it, its, that, thats, this, there, a, an, the, s, m, re, ve, ll,
    d, am, is, are, was, were, be, been, have, has, had, did, to, for, with, of, as, and, so, all,
    now, then, today, just, got, help, helps, helped, helpful, useful, kind, glad, pleasure, enjoyed,
    appreciate, talk, talking, speak, speaking, chat, chatting, conversation, solved, sorted, fixed,
    fine, done, else, always, bot, ai, assistant, friend, yes, no, nope, nothing, more

de:
  either_end: [bitte]
  opening: ['hallo( zusammen)?', 'guten tag', 'moin', 'servus', 'grüß gott', 'entschuldigung']
  closing: ['(vielen|besten|herzlichen) dank( im voraus| für (die|ihre|deine) hilfe)?', 'danke( ?schön| sehr)?( im voraus| für (die|ihre|deine) hilfe)?', '(viele|liebe|beste) grüße', 'mit freundlichen grüßen']
  set_off: ['guten (morgen|abend)', 'sehr geehrte damen und herren', 'tschüss', 'schönen tag( noch)?']
  fillers: ah, oh, ok, okay, super, toll, prima, perfekt, gut, na
  answers: ['(ja|nein)\W+(danke|bitte)']
  small_talk: nein, ich, du, es, das, ist, war, hat, alles, jetzt, mir, für, hilfe, geholfen
  fragments: der, die, das, den, dem, ein, eine, ich, du, er, sie, es, wir, mein, meine, mir, mich, ist, sind, und, oder, aber, von, zu, mit, für, in, im, wie, was, wo, wer, wann, warum, bitte, ich möchte, ich will, kann ich

es:
  either_end: ['por favor', 'porfa']
  opening: ['hola', 'disculp[ae]']
  closing: ['(muchas |much[ií]simas |mil )?gracias( de antemano| por (la|tu|su) ayuda)?', 'un saludo']
  set_off: ['buen[oa]s (d[ií]as|tardes|noches)', 'buen d[ií]a', 'buenas', 'saludos', 'perd[oó]n', 'adi[oó]s']
  fillers: ah, oh, ok, vale, bueno, genial, perfecto, bien, muy
  answers: ['(s[ií]|no)\W+(gracias|por favor)']
  small_talk: eso, es, era, está, todo, ya, ahora, me, lo, ha, por, más, ayuda
  fragments: el, la, los, las, un, una, yo, tú, mi, me, es, y, o, pero, de, a, en, con, por, para, que, qué, cómo, dónde, cuándo, por favor, quiero, puedo

fr:
  either_end: ['s[''’]il (vous|te) pla[iî]t', 'svp', 'stp']
  opening: ['bonjour', 'salut', 'coucou', 'excusez-moi']
  closing: ['merci( beaucoup| bien)?( d[''’]avance| par avance| pour (votre|ton) aide)?', '(bien )?cordialement', 'bonne (journée|soirée)']
  set_off: ['bonsoir', 'pardon', 'au revoir']
  fillers: ah, oh, ok, super, parfait, génial, bien, très, grand
  answers: ['(oui|non)\W+merci']
  small_talk: non, ça, c, j, ai, est, était, tout, maintenant, pour, aide
  fragments: le, la, les, un, une, des, je, tu, il, elle, nous, vous, mon, ma, est, et, ou, mais, de, à, en, avec, pour, que, quoi, comment, où, quand, pourquoi, je veux, je voudrais

it:
  either_end: ['per favore', 'per piacere', 'per cortesia']
  opening: ['ciao', 'salve']
  closing: ['grazie( mille| tante)?( in anticipo| per l[''’]aiuto)?', 'cordiali saluti', 'buona giornata']
  set_off: ['buon ?giorno', 'buona ?sera', 'scus[ai]', 'arrivederci']
  answers: ['(s[iì]|no)\W+grazie']
  fragments: il, lo, la, le, un, una, io, tu, mio, mia, è, e, o, ma, di, a, da, in, con, per, che, cosa, come, dove, quando, perché, voglio, vorrei

pt:
  either_end: ['por favor', 'por gentileza']
  opening: ['ol[aá]', 'oi']
  closing: ['(muito )?obrigad[oa]( pela ajuda| desde j[aá])?', 'atenciosamente']
  set_off: ['bom dia', 'boa (tarde|noite)', 'tudo bem', 'com licença', 'valeu', 'tchau']
  answers: ['(sim|n[aã]o)\W+obrigad[oa]']
  fragments: o, a, os, as, um, uma, eu, você, meu, minha, é, e, ou, mas, de, em, com, por, para, que, como, onde, quando, por favor, quero, posso

nl:
  either_end: ['alsjeblieft', 'alstublieft', 'a\.?u\.?b']
  opening: ['hallo', 'hoi']
  closing: ['(alvast )?bedankt', 'dank ?(je|u)( ?wel)?', 'met vriendelijke groet(en)?']
  set_off: ['goede(morgen|middag|navond|ndag)', 'groetjes', 'doei']
  answers: ['(ja|nee)\W+(bedankt|dank ?(je|u))']
  fragments: de, het, een, ik, je, jij, u, mijn, is, en, of, maar, van, in, met, voor, hoe, wat, waar, wanneer, waarom, ik wil

tr:
  either_end: ['lütfen']
  opening: ['merhaba(lar)?', 'selam']
  closing: ['(çok )?teşekkür(ler| ederim)', 'sağ ?ol(un)?']
  set_off: ['günaydın', 'iyi (günler|akşamlar)']
  fragments: bir, bu, şu, ben, sen, benim, ve, veya, ama, ile, için, ne, nasıl, neden, lütfen

ru:
  either_end: ['пожалуйста']
  opening: ['привет', 'здравствуй(те)?', 'извините']
  closing: ['(большое |заранее )?спасибо( большое| за помощь)?', 'благодарю']
  set_off: ['добр(ый (день|вечер)|ое утро)']
  answers: ['(да|нет)\W+спасибо']
  fragments: я, ты, вы, мой, мне, это, и, или, но, в, на, с, для, как, что, где, когда, почему, пожалуйста, я хочу

ar:
  either_end: ['من فضلك', 'لو سمحت', 'رجاءً?']
  opening: ['مرحب(ا|ًا|اً)', '[أا]هل(ا|ًا|اً)', 'السلام عليكم']
  closing: ['و?شكر(ا|ًا|اً)( جزيل(ا|ًا|اً))?( لكم?)?']
  set_off: ['(صباح|مساء) الخير']
  fragments: أنا, أنت, هو, هي, هذا, هذه, و, أو, في, من, إلى, على, عن, هل, ما, ماذا, كيف, أين, متى, لماذا, أريد

hi:
  either_end: ['कृपया']
  opening: ['नमस्ते', 'नमस्कार']
  closing: ['(बहुत )?(धन्यवाद|शुक्रिया)']
  fragments: मैं, मेरा, आप, यह, है, और, या, का, की, के, में, से, क्या, कैसे, क्यों

zh:
  opening: ['[你您]好(?![像吗嗎])', '哈[喽囉]', '[请請][问問]', '打[扰擾]一下', '不好意思']
  closing: ['(非常|十分)?([谢謝感多][谢謝])[你您]?(的[帮幫]助)?']
  set_off: ['(早上|下午|晚上)好', '嗨', '再[见見]']
  fragments: 的, 了, 吗, 呢, 吧, 我, 你, 他, 她, 这, 那, 和, 在, 请, 什么, 怎么, 为什么, 我想, 我要

ja:
  opening: ['こんにちは', 'すみません(が)?']
  closing: ['(どうも)?ありがとう(ございます)?', 'よろしくお願い(いた)?します']
  set_off: ['こんばんは', 'おはようございます']
  fragments: の, は, が, を, に, で, と, 私, これ, それ, 何
