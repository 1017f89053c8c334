# What an encoder with `tidy: true` drops or rejects, by language. All of it is model-written.
# The phrases are regular expressions, in any letter case. A detector keeps its own copy of them.
# After a change, raise `VERSION` in benchmark/methods/tidier.py.
#
#   anywhere   is dropped wherever it stands
#   opening    is dropped from the start of a text
#   closing    is dropped from its end
#   set_off    is dropped from either, where punctuation parts it from the rest. So are the two above
#   fragments  are rejected where they are the whole text
#   fillers    ask for nothing. Courtesy stays where only they or a fragment would remain

en:
  anywhere: [please, pls, plz, kindly]
  opening:
    - (hi+(?! (fi|res|vis|tech|def)\b)|hel+o+|hey+|hiya|howdy|greetings|good (morning|afternoon|evening|day))( (there(?! (is|are|was|were|has|have|seems)\b)|again|sir|madam|ma'?am|guys|folks))?
    - dear (sir( or madam|/madam)?|madam|team)
    - excuse me
    - (thanks|thank you)(?= (can|could|how|what|where|when|now)\b)
    - sorry to (bother|trouble|disturb) you(,? but)?
  closing:
    - (?<!\b(to|say|says|said|a|big|i|we) )(many |and )?(thanks|thank (you|u)|thankyou|thx|thnx)( (so|very) much| a (lot|bunch|million)| again| kindly| sir)?( in advance)?( for (your|the|all the|any) (help|time|support|assistance|patience)| for helping( me)?)?( (good)?bye)?
    - (kind|best|warm) regards
    - have a (nice|good|great|lovely|wonderful) (day|evening|weekend|one)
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
    - morning|yo|sorry|pardon me|cheers|ta|ty|bye|goodbye|take care|best wishes|all the best|sincerely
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

de:
  anywhere: [bitte]
  opening: ['hallo( zusammen)?', 'guten (morgen|tag|abend)', 'moin', 'servus', 'grüß gott', 'entschuldigung']
  closing: ['(vielen|besten|herzlichen) dank( im voraus| für (die|ihre|deine) hilfe)?', 'danke( ?schön| sehr)?( im voraus| für (die|ihre|deine) hilfe)?', '(viele|liebe|beste) grüße', 'mit freundlichen grüßen']
  set_off: ['sehr geehrte damen und herren', 'tschüss', 'schönen tag( noch)?']
  fillers: ah, oh, ok, okay, super, toll, prima, perfekt, gut, na
  fragments: der, die, das, den, dem, ein, eine, ich, du, er, sie, es, wir, mein, meine, mir, mich, ist, sind, und, oder, aber, von, zu, mit, für, in, im, wie, was, wo, wer, wann, warum, bitte, ich möchte, ich will, kann ich

es:
  anywhere: ['por favor', 'porfa']
  opening: ['hola', 'buen[oa]s (d[ií]as|tardes|noches)', 'buen d[ií]a', 'disculp[ae]']
  closing: ['(muchas |much[ií]simas |mil )?gracias( de antemano| por (la|tu|su) ayuda)?', 'un saludo']
  set_off: ['buenas', 'saludos', 'perd[oó]n', 'adi[oó]s']
  fillers: ah, oh, ok, vale, bueno, genial, perfecto, bien, muy
  fragments: el, la, los, las, un, una, yo, tú, mi, me, es, y, o, pero, de, a, en, con, por, para, que, qué, cómo, dónde, cuándo, por favor, quiero, puedo

fr:
  anywhere: ['s[''’]il (vous|te) pla[iî]t', 'svp', 'stp']
  opening: ['bonjour', 'bonsoir', 'salut', 'coucou', 'excusez-moi']
  closing: ['merci( beaucoup| bien)?( d[''’]avance| par avance| pour (votre|ton) aide)?', '(bien )?cordialement', 'bonne (journée|soirée)']
  set_off: ['pardon', 'au revoir']
  fillers: ah, oh, ok, super, parfait, génial, bien, très, grand
  fragments: le, la, les, un, une, des, je, tu, il, elle, nous, vous, mon, ma, est, et, ou, mais, de, à, en, avec, pour, que, quoi, comment, où, quand, pourquoi, je veux, je voudrais

it:
  anywhere: ['per favore', 'per piacere', 'per cortesia']
  opening: ['ciao', 'salve', 'buon ?giorno', 'buona ?sera']
  closing: ['grazie( mille| tante)?( in anticipo| per l[''’]aiuto)?', 'cordiali saluti', 'buona giornata']
  set_off: ['scus[ai]', 'arrivederci']
  fragments: il, lo, la, le, un, una, io, tu, mio, mia, è, e, o, ma, di, a, da, in, con, per, che, cosa, come, dove, quando, perché, voglio, vorrei

pt:
  anywhere: ['por favor', 'por gentileza']
  opening: ['ol[aá]', 'oi', 'bom dia', 'boa (tarde|noite)']
  closing: ['(muito )?obrigad[oa]( pela ajuda| desde j[aá])?', 'atenciosamente']
  set_off: ['tudo bem', 'com licença', 'valeu', 'tchau']
  fragments: o, a, os, as, um, uma, eu, você, meu, minha, é, e, ou, mas, de, em, com, por, para, que, como, onde, quando, por favor, quero, posso

nl:
  anywhere: ['alsjeblieft', 'alstublieft', 'a\.?u\.?b']
  opening: ['hallo', 'hoi', 'goede(morgen|middag|navond|ndag)']
  closing: ['(alvast )?bedankt', 'dank ?(je|u)( ?wel)?', 'met vriendelijke groet(en)?']
  set_off: ['groetjes', 'doei']
  fragments: de, het, een, ik, je, jij, u, mijn, is, en, of, maar, van, in, met, voor, hoe, wat, waar, wanneer, waarom, ik wil

tr:
  anywhere: ['lütfen']
  opening: ['merhaba(lar)?', 'selam', 'günaydın', 'iyi (günler|akşamlar)']
  closing: ['(çok )?teşekkür(ler| ederim)', 'sağ ?ol(un)?']
  fragments: bir, bu, şu, ben, sen, benim, ve, veya, ama, ile, için, ne, nasıl, neden, lütfen

ru:
  anywhere: ['пожалуйста']
  opening: ['привет', 'здравствуй(те)?', 'добр(ый (день|вечер)|ое утро)', 'извините']
  closing: ['(большое |заранее )?спасибо( большое| за помощь)?', 'благодарю']
  fragments: я, ты, вы, мой, мне, это, и, или, но, в, на, с, для, как, что, где, когда, почему, пожалуйста, я хочу

ar:
  anywhere: ['من فضلك', 'لو سمحت', 'رجاءً?']
  opening: ['مرحب(ا|ًا|اً)', '[أا]هل(ا|ًا|اً)', 'السلام عليكم', '(صباح|مساء) الخير']
  closing: ['و?شكر(ا|ًا|اً)( جزيل(ا|ًا|اً))?( لكم?)?']
  fragments: أنا, أنت, هو, هي, هذا, هذه, و, أو, في, من, إلى, على, عن, هل, ما, ماذا, كيف, أين, متى, لماذا, أريد

hi:
  anywhere: ['कृपया']
  opening: ['नमस्ते', 'नमस्कार']
  closing: ['(बहुत )?(धन्यवाद|शुक्रिया)']
  fragments: मैं, मेरा, आप, यह, है, और, या, का, की, के, में, से, क्या, कैसे, क्यों

zh:
  opening: ['[你您]好(?![像吗嗎])', '哈[喽囉]', '(早上|下午|晚上)好', '[请請][问問]', '打[扰擾]一下', '不好意思']
  closing: ['(非常|十分)?([谢謝感多][谢謝])[你您]?(的[帮幫]助)?']
  set_off: ['嗨', '再[见見]']
  fragments: 的, 了, 吗, 呢, 吧, 我, 你, 他, 她, 这, 那, 和, 在, 请, 什么, 怎么, 为什么, 我想, 我要

ja:
  opening: ['こんにちは', 'こんばんは', 'おはようございます', 'すみません(が)?']
  closing: ['(どうも)?ありがとう(ございます)?', 'よろしくお願い(いた)?します']
  fragments: の, は, が, を, に, で, と, 私, これ, それ, 何
