"""What shops and publishers call things. The patterns are for folded text."""

from core.semantics.lexicon import compile_words

BUY = compile_words(
    """add_to_cart add_to_bag add_to_basket add_to_trolley add_to_shopping add_to_order buy_now
    buy_it_now buy order_now start_order pre-order place_bid bid_now warenkorb kaufen au_panier
    acheter al_carrito a_la_cesta al_carro a_la_bolsa comprar carrinho al_carrello acquista
    winkelwagen* winkelmand* bestellen do_koszyka kup_teraz do_košíku do_košíka koupit kúpiť
    kosárba în_coș sepete varukorg* köp kjøp handlekurv* kurv ostoskoriin в_корзину купить купити
    до_кошика купи košaric* grozam krepšelį ostukorvi καλάθι keranjang giỏ_hàng""",
    "加入购物车 加入購物車 購買 购买 カートに 購入 장바구니 구매하기 السلة للسلة الحقيبة לסל ตะกร้า",
)
OUT_OF_STOCK = compile_words(
    """out_of_stock sold_out currently_unavailable no_longer_available not_in_stock unavailable
    discontinued ausverkauft nicht_verfügbar nicht_lieferbar nicht_auf_lager épuisé rupture_de_stock
    indisponible agotado sin_stock no_disponible esgotado indisponível esaurito non_disponibile
    uitverkocht niet_op_voorraad niedostępny vyprodáno vypredané nedostupn* není_skladem
    slut_i_lager slutsåld utsolgt udsolgt tükendi stokta_yok нет_в_наличии немає_в_наявності""",
    "缺货 售罄 售完 在庫切れ 売り切れ 품절",
)
IN_STOCK = compile_words(
    """in_stock auf_lager lieferbar en_stock disponible em_estoque disponível disponibile
    op_voorraad dostępny skladem skladom na_sklade i_lager på_lager stokta в_наличии в_наявності""",
    "有货 現貨 在庫あり",
)
FORMER_PRICE = compile_words(
    """was rrp msrp srp list_price regular reg original* compare* retail previous* before old uvp
    statt vorher avant antes anterior normal habitual adviesprijs listino původní pôvodná bežná
    běžná старая""",
    "原价 原價 定価 定價 市價 정가",
)
OTHER_AMOUNT = compile_words(
    """save saving* off discount shipping delivery postage orders over above spend month* mo
    instal* payments total subtotal coupon voucher fee deposit credit gift cashback approx* sparen
    versand* lieferung ab_einem livraison économ* dès mois envío envio ahorr* cuotas frete portes
    spedizione risparmi* verzend* dostaw* doprav* ušetř* frakt доставк* скидк* эконом* мес бонус*
    кредит* рассрочк* excl* ex_vat ex_tax without_vat ht netto ohne_mwst zzgl sin_iva
    bez_dph bez_pdv brez_ddv без_ндс
    estimate* starting_price""",
    "省 折 运费 運費 免運 送料 배송 적립",
)
# Labels, from the surest to the vaguest.
SKU_LABELS = [
    compile_words(words, unspaced)
    for words, unspaced in (
        (
            r"""sku артикул* арт artikel-?n* art\.?-?\s?n[ro]* artikelnummer varenummer varenr
            tuotenumero tuotekoodi cikkszám код_товара код_товару šifra
            (?:item|product|article|stock|catalog|catalogue|listing|ad)_?(?:number|no|id|code|ref*)
            (?:item|product|stock|catalog)(?=_?#) (?:item|web)_id produkt-?(?:nummer|code)
            bestell-?n* cod*_(?:d[eoiu]_)?(?:produ*|prodotto|artic*) kod_(?:produktu|zbozi|tovaru)
            ürün_kodu stok_kodu""",
            "商品编号 商品編號 货号 貨號 商品番号 商品コード 品番 상품번호 상품코드",
        ),
        ("ref reference referencia referenz* riferimento ^code$ ^cod$ ^kod*$ ^codigo$ ^codice$ "
         "^код$ ^id$ ^item$ ^style$ style_(?:number|no|code) ^art$", ""),
        ("mpn part_(?:number|no) model_(?:number|no) ^model$ isbn* ^upc$", "型号 型番"),
    )
]  # fmt: skip
BRAND_LABEL = compile_words(
    """brand brand_name manufacturer make marke hersteller marque fabricant marca fabricante merk
    marka producent proizvajalec proizvođač gyártó značka výrobce výrobca märke varumärke merkki
    бренд производитель виробник""",
    "品牌 ブランド メーカー 브랜드",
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
