"""Columns of many kinds, with the wanted parts marked as ‹1:this›. Model-labelled."""

import re

COLUMNS = {
    "us towns": "‹1:Thomasville›, ‹2:GA› ‹3:31792›|‹1:New York›, ‹2:NY› ‹3:10001›|‹1:St. Paul›, ‹2:MN› ‹3:55101›|‹1:Winston-Salem›, ‹2:NC› ‹3:27101›|‹1:Salt Lake City›, ‹2:UT› ‹3:84101›|‹1:Austin›, ‹2:TX› ‹3:73301›",
    "towns with gaps": "‹1:Macon›, ‹2:GA› ‹3:31201›|‹1:San Jose›, ‹2:CA›|‹1:Reno›, ‹2:NV› ‹3:89501›|‹1:El Paso›, ‹2:TX› ‹3:79901›|‹1:Boise›, ‹2:ID›|‹1:Tulsa›, ‹2:OK› ‹3:74103›",
    "streets": "‹1:12 Main St›, ‹2:Dover›, ‹3:DE› ‹4:19901›|‹1:4500 N Lake Shore Dr›, ‹2:Chicago›, ‹3:IL› ‹4:60640›|‹1:7 5th Ave›, ‹2:New York›, ‹3:NY› ‹4:10003›|‹1:PO Box 88›, ‹2:Santa Fe›, ‹3:NM› ‹4:87501›",
    "german addresses": "‹1:Hauptstraße› ‹2:5›, ‹3:10115› ‹4:Berlin›|‹1:Am Alten Markt› ‹2:12›, ‹3:60311› ‹4:Frankfurt am Main›|‹1:Karl-Marx-Allee› ‹2:130›, ‹3:01067› ‹4:Dresden›|‹1:Ring› ‹2:9›, ‹3:61348› ‹4:Bad Homburg›",
    "uk postcodes": "‹1:Leeds› ‹2:LS1 4AP›|‹1:Milton Keynes› ‹2:MK9 3EP›|‹1:London› ‹2:SW1A 1AA›|‹1:Stoke-on-Trent› ‹2:ST1 5NQ›|‹1:Bath› ‹2:BA1 1LT›",
    "names": "‹1:Ann› ‹2:Lee›|‹1:José› ‹2:García›|‹1:Mary› J. ‹2:Blake›|‹1:Jean-Luc› ‹2:O'Neil›|‹1:Bo› ‹2:Smith-Jones›",
    "names reversed": "‹1:Lee›, ‹2:Ann›|‹1:van der Berg›, ‹2:Jan›|‹1:O'Neil›, ‹2:Mary Jo›|‹1:García›, ‹2:José›",
    "mail": "‹1:ann›@‹2:shop.test›|‹1:j.smith›@‹2:mail.uni.ac.uk›|‹1:bo_77›@‹2:my-firm.org›|‹1:x-ray›@‹2:a1.de›",
    "named mail": "‹1:Ann Lee› <‹2:ann@shop.test›>|‹1:Bo› <‹2:b.o@x.org›>|‹1:Dr. C. Diaz› <‹2:cd9@uni.edu›>",
    "links": "https://‹1:shop.test›/p/‹2:123›?ref=a|https://‹1:www.my-shop.co.uk›/p/‹2:98765›?ref=mail|http://‹1:a1.org›/items/p/‹2:7›?x=1",
    "files": "/img/2024/‹1:mug›.‹2:jpg›|/a/‹1:blue-vase_2›.‹2:png›|/files/x/y/‹1:report.final›.‹2:pdf›|/v/‹1:7›.‹2:mp4›",
    "query": "/s?id=‹1:12›&lang=‹2:en›&p=1|/s?p=3&id=‹1:9071›&lang=‹2:de›&x=y|/t?lang=‹2:fr›&id=‹1:5›&p=2",
    "ratings": "‹1:4.5› out of 5 stars (‹2:1,234› reviews)|‹1:5› out of 5 stars (‹2:7› reviews)|‹1:3.9› out of 5 stars (‹2:1› review)|‹1:4.0› out of 5 stars (‹2:12,050› reviews)",
    "offers": "Was ‹1:£20.00›, now ‹2:£14.50›|Was ‹1:£1,200›, now ‹2:£999›|Was ‹1:£8›, now ‹2:£6.99› each",
    "prices in prose": "From ‹1:$49› a night|Only ‹1:$1,299.99›|2 nights for ‹1:$180› in total|‹1:$75› per person|Sold out",
    "salaries": "$‹1:50,000› - $‹2:70,000› a ‹3:year›|$‹1:18.50› - $‹2:22› an ‹3:hour›|$‹1:4,000› - $‹2:5,500› a ‹3:month›",
    "homes": "‹1:3› bds · ‹2:2› ba · ‹3:1,450› sqft|‹1:1› bd · ‹2:1.5› ba · ‹3:700› sqft|Studio · ‹2:1› ba · ‹3:420› sqft|‹1:5› bds · ‹2:4› ba · ‹3:3,900› sqft",
    "sizes": "‹1:120› x ‹2:60› x ‹3:75› cm|‹1:8.5› x ‹2:11› x ‹3:0.2› cm|‹1:40› x ‹2:40.5› x ‹3:100› cm",
    "units": "‹1:500›‹2:g›|‹1:1.5›‹2:kg›|‹1:75›‹2:cl›|‹1:330›‹2:ml›",
    "films": "‹1:Alien› (‹2:1979›)|‹1:2001: A Space Odyssey› (‹2:1968›)|‹1:Birdman (or Virtue)› (‹2:2014›)|‹1:Blade Runner 2049› (‹2:2017›)|‹1:Up› (‹2:2009›)",
    "ranks": "‹1:1›. ‹2:The Long Road›|‹1:2›. ‹2:Dr. No›|‹1:10›. ‹2:12 Angry Men›|‹1:250›. ‹2:Heat›",
    "bylines": "By ‹1:Ann Lee› on ‹2:3 March 2024›|By ‹1:Bo› on ‹2:12 May 2023›|By ‹1:Mary Jo van Dam› on ‹2:1 June 2022›",
    "posts": "‹1:120› points by ‹2:ann› ‹3:3 hours› ago|‹1:1› point by ‹2:bo_77› ‹3:12 minutes› ago|‹1:45› points by ‹2:X9› ‹3:1 day› ago",
    "moments": "‹1:2024-03-15› ‹2:10:30›|‹1:2023-12-01› ‹2:09:05›|‹1:2022-07-30› ‹2:23:59›",
    "dates": "‹1:Mar› ‹2:3›, ‹3:2024›|‹1:September› ‹2:21›, ‹3:1999›|‹1:May› ‹2:10›, ‹3:2020›",
    "packed dates": "‹1:2024›‹2:03›‹3:15›|‹1:1999›‹2:12›‹3:01›|‹1:2010›‹2:07›‹3:30›",
    "phones": "(‹1:229›) ‹2:555-0142›|(‹1:212›) ‹2:555-0199›|(‹1:801›) ‹2:555-0100›",
    "codes": "‹1:AB›-‹2:1234›-‹3:XL›|‹1:TSH›-‹2:77›-‹3:S›|‹1:K›-‹2:90210›-‹3:XXL›",
    "crumbs": "Home > ‹1:Kitchen› > ‹2:Mugs›|Home > ‹1:Home & Garden› > Pots > ‹2:Herb pots›|Home > ‹1:Lighting› > ‹2:Desk lamps›",
    "labels": "Colour: ‹1:Red›; Size: ‹2:M›; Fit: slim|Size: ‹2:XL›; Colour: ‹1:Navy blue›; Fit: loose|Colour: ‹1:Off-white›; Size: ‹2:10›; Fit: slim",
    "lines": "‹1:Ann Lee›\n‹2:Head of Sales›\n‹3:Oslo›|‹1:Bo›\n‹2:Cook›\n‹3:New York›|‹1:C. Diaz›\n‹2:VP, Finance›\n‹3:Ulm›",
    "jobs": "‹1:Cook› at ‹2:Blue Door›|‹1:Senior Data Engineer› at ‹2:Acme, Inc.›|‹1:Nurse (nights)› at ‹2:St. Mary's›",
    "scores": "‹1:Leeds› ‹2:2›–‹3:1› ‹4:Hull›|‹1:West Ham› ‹2:0›–‹3:10› ‹4:Aston Villa›|‹1:Stoke City› ‹2:3›–‹3:3› ‹4:Bury›",
    "cars": "‹1:2019› ‹2:Ford› ‹3:Focus›|‹1:2021› ‹2:BMW› ‹3:X5 xDrive40i›|‹1:2008› ‹2:Toyota› ‹3:Land Cruiser›|‹1:2015› ‹2:Mazda› ‹3:3›",
    "stock": "In stock (‹1:22› available)|In stock (‹1:3› available)|Out of stock|In stock (‹1:140› available)",
    "french prices": "‹1:1 299,00› € TTC|‹1:45,50› € TTC|‹1:12 000› € HT|‹1:9› € TTC",
    "russian": "г. ‹1:Москва›, ул. ‹2:Тверская›, д. ‹3:7›|г. ‹1:Нижний Новгород›, ул. ‹2:Большая Покровская›, д. ‹3:112›|г. ‹1:Омск›, ул. ‹2:Ленина›, д. ‹3:3›",
    "japanese": "‹1:2024›年‹2:3›月‹3:15›日|‹1:1999›年‹2:12›月‹3:1›日|‹1:2010›年‹2:7›月‹3:30›日",
    "chinese": "‹1:广东省›‹2:深圳市›南山区|‹1:黑龙江省›‹2:哈尔滨市›道里区|‹1:浙江省›‹2:杭州市›西湖区",
    "hindi": "‹1:मुंबई›, ‹2:महाराष्ट्र›|‹1:नई दिल्ली›, ‹2:दिल्ली›|‹1:लखनऊ›, ‹2:उत्तर प्रदेश›",
}
_MARK = re.compile(r"‹(\d):(.*?)›", re.DOTALL)


def list_tasks():
    """For each wanted part of each column: its name, the cells, and each cell's part or None."""
    for name, column in COLUMNS.items():
        marked = column.split("|")
        cells = [_MARK.sub(r"\2", one) for one in marked]
        for number, _ in _MARK.findall(marked[0]):
            yield f"{name} {number}", cells, [dict(_MARK.findall(m)).get(number) for m in marked]
