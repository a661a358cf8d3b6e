"""What shops and publishers call things. The patterns are for folded text."""

from core.semantics.lexicon import compile_words

BUY = compile_words(
    """add_to_(?:my_)?(?:cart|bag|basket|trolley|shopping|order)
    ^(?:add|añadir|agregar|adicionar|aggiungi|ajouter)$ make_(?:an_)?offer ao_cesto buy_now
    buy_it_now buy order_now start_order pre-order place_bid bid_now warenkorb einkaufswagen kaufen
    au_panier acheter al_carrito a_la_cesta al_carro a_la_bolsa comprar carrinho sacola al_carrello
    acquista winkelwagen* winkelmand* bestellen do_koszyka kup_teraz do_košíku do_košíka koupit
    kúpiť kupi naroči kosárba în_coș cumpără sepete satın_al varukorg* kundvagn* köp kjøp
    handlekurv* kurv* køb ostoskoriin в_корзину купить купити до_кошика в_кошик купи в_количката
    у_корпу u_korpu košaric* grozam grozā krepšelį ostukorvi καλάθι keranjang beli troli giỏ_hàng
    mua_ngay""",
    "加入购物车 加入購物車 購買 购买 カートに カートへ かごに カゴに 購入 장바구니 구매하기 "
    "السلة للسلة الحقيبة العربة سبد לסל לעגלה ตะกร้า รถเข็น",
)
OUT_OF_STOCK = compile_words(
    """out_of_stock sold_out no_longer_available not_in_stock unavailable discontinued ^sold$
    (?:^|currently_)not_available notify_me back_in_stock avvisami avísame avise-me benachrichtig*
    ausverkauft vergriffen nicht_(?:mehr_)?(?:verfügbar|lieferbar|vorrätig|auf_lager) épuisé*
    rupture_de_stock indisponible* plus_(?:disponible|en_stock) agotad[oa] sin_stock
    no_(?:está_)?disponible esgotado indisponível fora_de_estoque esaurito non_disponibile
    uitverkocht niet_(?:op_voorraad|leverbaar) niedostępny wyprzedan* brak_w_magazynie vyprodáno
    vypredané nedostupn* není_skladem nie_je_(?:skladom|na_sklade) ni_na_zalogi nema_na rasprodano
    razprodano elfogyott nincs_(?:raktáron|készleten) epuizat indisponibil slut_i_lager slutsåld
    ej_i_lager ikke_på_lager utsolgt udsolgt loppuunmyyty ei_varastossa išparduota tükendi
    stokta_yok нет_в_наличии нет_на_складе распродан* немає_в_наявності изчерпан* εξαντλ*
    μη_διαθέσιμο hết_hàng stok_habis""",
    """缺货 缺貨 无货 售罄 售完 在庫切れ 在庫なし 売り切れ 品切れ 완판 품절 نفذت نفدت ناموجود אזל
    สินค้าหมด""",
)
IN_STOCK = compile_words(
    """in_stock ^available$ auf_lager lieferbar vorrätig versandfertig en_stock disponible
    em_estoque em_stock disponível disponibile op_voorraad dostępny skladem skladom na_sklade
    na_zalogi dobavljivo na_zalihi raktáron készleten în_stoc i_lager på_lager varastossa laos
    stokta в_наличии на_складе в_наявності в_наличност άμεσα_διαθέσιμο còn_hàng""",
    "有货 現貨 在庫あり במלאי มีสินค้า",
)
PRICE = compile_words(
    """price bid [a-z]{0,12}preis prix precio preço prezzo [a-z]{0,12}prijs cen[ay] cijena pris
    priset hinta hind kaina ár ára preț fiyat* цена ціна стоимость τιμή giá harga tarif valor
    pvp""",
    "价 價 価格 판매가 가격 할인가 سعر قیمت מחיר ราคา",
)
PRESENT_PRICE = compile_words(
    """now (?:sale|special|our|your|offer|final|online|discounted)_price current_(?:price|bid)
    ^sale jetzt ^nur (?:sonder|aktions|angebots)preis unser_preis maintenant ahora oferta ^por:?$
    agora ^ora ^nu:?$ ^voor:?$ teraz nyní naše_cena akční akciós со_скидкой τελική giá_bán""",
    "促销价 现价 售价 售價 特價 特价 優惠價 販売価格 特価 판매가 할인가 الآن",
)
FORMER_PRICE = compile_words(
    """was rrp msrp srp mrp m\\.r\\.p list_price regular* reg original* orig compare* retail
    previous* before old ord ordinarie tidigare meestal uvp statt vorher bisher* ursprünglich*
    neupreis avant ancien conseillé public initial barré antes anterior normal* habitual ^de:?$
    ^van:?$ adviesprijs listino consigliato precedente původn* pôvodná bežná běžná doporučená
    katalogowa poprzedni* stara redovna redna eredeti prp vechi før førpris vejl* veil veiledende
    ovh eski piyasa старая стара обычная αρχική thị_trường niêm_yết giá_gốc""",
    "原价 原價 定価 定價 定价 市價 市场价 建議售價 希望小売 通常価格 参考価格 정가 소비자가 قبل",
)
SAVING = compile_words(
    """save saved saving* off discount sparen sparst gespart ersparnis rabatt* économ* remise
    ahorr* descuento desconto risparmi* sconto korting bespaar* oszczędz* ušetř* ušetr* sleva zľava
    ušted* prihran* megtakarít* spar spara sparer indirim скидк* эконом* выгода знижк* спестя*
    κερδίζ* όφελος tiết_kiệm hemat""",
    "省 折 وفر",
)
# Fees, thresholds, instalments, rewards, and prices that not every buyer gets.
OTHER_AMOUNT = compile_words(
    """shipping delivery postage orders min\\.?_order over above spend minimum or_more month* mo
    week* year annum salary instal* payments? financ* emi total subtotal coupon voucher fee deposit
    credit gift cashback points approx* estimate* ^est\\. starting_price warranty insurance
    members? club loyalty subscri* wholesale dealer invoice when_you versand* lieferung ab_einem
    monat* mtl pfand gutschein* livraison dès mois frais éco-part* envío despacho cuotas? mes
    tarjeta frete portes parcela* spedizione rat[ay]? rate_da mese verzend* maand dostaw* wysyłk*
    najniższa doprav* splátk* poplatek szállítás* livrare frakt fragt /mån månad* måned* medlem*
    toimitus* kargo taksit* havale доставк* мес бонус* кредит* рассрочк* по_карте опт оптов*
    μεταφορικ* δόσ* ongkir cicilan""",
    """券 满 滿 每期 运费 運費 免運 会员 會員 送料 以上 ポイント 배송 적립 이상 쿠폰 카드 توصيل شحن
    משלוח จัดส่ง""",
)
_TAXES = """vat tax taxes gst mwst ust tva iva btw dph ddv pdv moms mva alv áfa pvm pvn kdv ндс пдв
ддс φπα"""
_TAX = f"(?:{'|'.join(_TAXES.split())})"
_WITHOUT = "(?:ex|ex[ck]l*|ekskl*|without|before|plus|ohne|zzgl|hors|sin|sem|senza|bez|brez|без)"
TAX = compile_words(f"{_TAX} ttc brutto gross", "税 稅 부가세")
NET = compile_words(
    rf"{_WITHOUT}\.?_?(?:\d+_?%_)?{_TAX} {_TAX}_(?:e[xs]cl*|hariç|no_incl*) ht netto net_price",
    rf"税抜 税別 本体価格 未稅 \+\s?{_TAX}",
)
FREE = compile_words(
    "free incl* inkl* gratis gratuit* kostenlos* offert* zdarma бесплатн*", "無料 免 무료"
)
SUGGESTIONS = compile_words(
    """related similar recommended you_(?:may|might)_also also_(?:bought|viewed|like)
    bought_(?:together|with) recently_viewed ^accessories$ complete_the goes_well ähnliche
    ^zubehör$ auch_(?:gefallen|interessieren) kauften_auch similaires aimerez également_acheté
    ^accessoires$ relacionados similares también_te correlati gerelateerde podobne podobné
    související похожие с_этим_товаром рекомендуем схожі benzer""",
    "関連商品 おすすめ 相关商品 相關商品 猜你喜欢 관련상품 추천상품",
)
# Labels, from the surest to the vaguest.
SKU_LABELS = [
    compile_words(words, unspaced)
    for words, unspaced in (
        (
            r"""sku артикул* арт artikel-?n* art\.?-?\s?n[ro]* artikelnummer var[eu]nummer
            termékkód varenr tuotenumero tuotekoodi cikkszám код_товара код_товару šifra
            (?:item|product|article|stock|catalog|catalogue|listing|ad)_?(?:number|no|id|code|ref*)
            (?:item|product|stock|catalog)(?=_?#) (?:item|web)_id produkt-?(?:nummer|code)
            bestell-?n* cod*_(?:d[eoiu]_)?(?:produ*|prodotto|artic*) kod_(?:produktu|zbozi|tovaru)
            ürün_kodu stok_kodu cod\.?_art* kod_towaru nr_kat* numer_katalogowy katalog*_cislo
            tootekood prekes_kodas artikuls κωδικός mã_(?:sản_phẩm|sp|hàng) kode_produk asin ^кат
            sifra_artikla (?:anzeigen?|inserat|objekt)-?(?:id|n*)""",
            """商品编号 商品編號 货号 貨號 商品番号 商品コード 品番 品號 상품번호 상품코드 מק.?ט
            รหัสสินค้า""",
        ),
        ("ref reference referencia referenz* riferimento ^code$ ^cod$ ^kod*$ ^codigo$ ^codice$ "
         "^код$ ^id$ ^item$ ^style$ style_(?:number|no|code) ^art$", ""),
        ("mpn part_(?:number|no) model_(?:number|no) ^model$ isbn* ^upc$",
         "型号 型號 型番 모델명 موديل"),
    )
]  # fmt: skip
NUMBER_LABEL = compile_words(
    "number no nr [a-z]{0,12}nummer numer numero numéro code kod* код номер", "№ # 號 号"
)
NOT_A_CODE = compile_words("phone tel* fax zip post* promo* coupon discount vat tax order reviews?")
BRAND_LABEL = compile_words(
    """brand brand_name manufacturer manufactured_by mfr make marke hersteller marque fabricant
    marca fabricante merk marka producent proizvajalec proizvođač gyártó značka výrobce výrobca
    märke varumärke merkki бренд производитель виробник марка торговая_марка mærke merke
    tuotemerkki valmistaja tootja ražotājs zīmols gamintojas márka producător znamka üretici μάρκα
    κατασκευαστής thương_hiệu merek""",
    "品牌 ブランド メーカー 브랜드 제조사 الماركة برند מותג แบรนด์",
)
DESCRIPTION = compile_words(
    """description overview about_this product_details beschreibung produktbeschreibung descripción
    descrição descrizione beschrijving omschrijving opis popis beskrivning описание опис""",
    "商品描述 商品説明",
)
# Beside a link, these ask the reader to go elsewhere.
APPEAL = compile_words(
    """sign_up_(?:for|to|here) subscribe_(?:to|here|now) our_newsletter follow_us like_us_on
    ^read_(?:more|also|next) ^also_read ^see_also ^related ^more(?=:) lesen_sie_auch lire_aussi
    leggi_anche lee_también leia_também leia_mais lees_ook читайте_также baca_juga"""
)
# Labels of the site's controls and menus, which tell nothing of the page's thing.
FURNITURE = compile_words(
    """search you_(?:may|might)_also sort_by you_are_here ^share$ share_(?:this|on|via) follow_us
    jump_to choose select_(?:a|your) newsletter subscribe download_in ^suche* sortier*
    sie_sind_hier teilen recherche* trier vous_êtes_ici partager buscar ordenar compartir поиск
    поделиться"""
)
MORE = compile_words(
    """(?:(?:see|read|show|view|learn|get)_)?(?:more|all|details|map|directions) change edit
    what's_this mehr karte voir_plus ver_más ver_mais meer подробнее"""
)
STREET = compile_words(
    """st street rd road ave avenue dr drive blvd boulevard lane ln way hwy highway pkwy place pl
    square court quay rue calle avenida rua via piazza ul ulica ул улица
    [a-z]{0,20}(?:strasse|str|weg|platz|allee|gasse|straat|laan|gatan|vägen|vej|katu)"""
)
WEBSITE = compile_words("web_?site homepage official_site site_web sitio_web webseite сайт")
