"""What paging controls are called, in many languages."""

import re
import unicodedata

from core.table.values import western_digits


def folded(text: str) -> str:
    """Lower case, without accents, with Western digits.

    >>> folded("Následující  STRÁNKA")
    'nasledujici stranka'
    """
    letters = unicodedata.normalize("NFKD", western_digits(text).casefold().replace("ı", "i"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u064b-\u0655]", "", letters))


def _any_of(words: str, unspaced: str = "") -> re.Pattern[str]:
    """Whole words, where * stands for any ending; and signs of scripts that have no spaces."""
    spaced = "|".join(folded(words).split()).replace("*", r"\w*").replace("_", " ")
    signs = "".join(f"|{sign}" for sign in folded(unspaced).split())
    return re.compile(rf"(?<!\w)(?:{spaced})(?!\w){signs}")


NEXT = _any_of(
    """next forward older weiter* nächst* vor vorwärts ältere* suivant* suiv prochain* anciens
    siguiente* sig próxim* seguinte* adelante avançar antiguos successiv* prossim* avanti següent
    volgende verder oudere nästa neste næste næsta äldre eldre ældre seuraav* järgmi* nākam* kitas
    toliau następn* dalej starsze další* ďalš* následující naslednj* sljedeć* sledeć* következő
    tovább următo* înainte sonraki ileri επόμεν* след* далее дальше вперёд наступн* далі напред
    التالي* التالى بعدی بعد اگلا הבא* अगला अगले आगे পরবর্তী berikut* selanjutnya seterusnya lanjut
    tiếp sau kế susunod inayofuata nesaf""",
    "次 つぎ 下一 下页 下頁 后页 後頁 다음 ถัดไป ต่อไป",
)
MORE = _any_of(
    """more mehr weitere* plus davantage suite más mais més altr* più ancora meer mer mera mere
    fler flere lisää rohkem vairāk daugiau więcej kolejn* více další* viac več više több tovább*
    mai_mult* daha devam* περισσότερ* ещё еще больше ще більше още повече المزيد مزيد أكثر بیشتر
    مزید עוד נוספ* और अधिक আরও lebih lainnya lagi thêm zaidi""",
    "もっと さらに 続き 更多 더 เพิ่มเติม ดูเพิ่ม",
)
LOAD = _any_of(
    """load show see view display fetch laden nachladen anzeigen zeigen zeige charger afficher
    voir cargar mostrar ver carregar carica mostra vedi laad toon tonen bekijk ladda visa vis last
    indlæs se näytä lataa pokaż załaduj wczytaj zobacz načíst zobrazit zobraziť načítať prikaži
    učitaj betöltése mutass încarcă arată vezi göster yükle gör φόρτωση δείτε показать загрузить
    показати завантажити покажи зареди تحميل عرض إظهار نمایش مشاهده بارگذاری טען טענו הצג הציגו
    देखें दिखाएं लोड muat tampilkan lihat xem tải""",
    "見る みる 表示 読み込 加载 加載 載入 查看 显示 顯示 보기 불러오 โหลด แสดง ดู",
)
ALL = _any_of(
    "all remaining alle* tout tous toutes todo* toda* tutt* alla kaikki wszystk* vše tüm*"
    " все всё الكل",
    "すべて 全部 모두",
)
PAGE = _any_of(
    """page* seite* página* pagin* pàgina sida side sivu* stron* stran* oldal sayfa* σελίδα стр*
    сторінка صفح* الصفح* עמוד העמוד דף לעמוד पृष्ठ पेज halaman trang""",
    "ページ 頁 页 페이지 หน้า",
)
RESULTS = _any_of(
    """result* items products entries records posts articles listings matches hits jobs rows
    ergebnis* treffer produkte artikel einträge beiträge produits annonces productos produtos
    artículos registros risultati prodotti producten träffar treff tulosta wynik* výsledk*
    találat* rezultat* sonuç* ürün αποτελέσματα результат* товар* запис* نتيجة نتائج النتائج نتیجه
    תוצאות परिणाम hasil kết_quả""",
    "件 条 條 筆 结果 結果 건 개 รายการ",
)
FILLERS = _any_of(
    "go to the of de la le les des du zur zum die naar ir a à para alla till til na на к до إلى ke",
    "へ の に 去 到 으로 로",
)
BACK = _any_of(
    """prev previous back first newer last zurück vorherig* erste letzte* précédent* premi* derni*
    anterior* primer* últim* precedente indietro vorige laatste föregående forrige sista siste
    sidste edelli* viimei* poprzedni* ostatni* předchozí poslední előző utolsó önceki son пред*
    назад перв* послед* конец попередн* السابق* الأخير* قبلی آخر* הקודם האחרון पिछला sebelum*
    trước cuối""",
    "前 上一 首页 末页 尾页 最初 最後 이전 처음 마지막 ก่อนหน้า",
)
# What else "next" and "more" are said of. Nothing that agrees, buys or filters is ever clicked.
OTHER_THINGS = _any_of(
    """filter* filtr* suodat* фильтр* фільтр* الفلاتر فلاتر מסננים categor* catégor* kategori*
    категор* option* opcion* opções brands marken read learn lesen erfahren savoir lire leer saber
    saiba leggi lees läs czytaj читать подробнее узнать اقرأ about info* detail* detalle* less
    weniger moins menos slide* image* photo* foto* picture* bild bilder imagen diapositi* слайд*
    step schritt étape paso month monat mois mes delivery accept* agree* allow* consent* cookie*
    akzeptier* zustimm* aceptar aceitar accett* принять buy basket cart checkout warenkorb kasse
    panier subscribe sign log_in login delete remove""",
    "絞り込 フィルタ 条件 詳しく 詳細 筛选 篩選 了解 详情 필터 スライド 画像 同意 동의",
)
LOADING = _any_of(
    """loading lädt wird_geladen chargement cargando carregando caricamento laddar laster indlæser
    ladataan ładowanie wczytywanie načítání betöltés yükleniyor загрузка завантаження جار_التحميل
    جاري_التحميل טוען memuat đang_tải""",
    "読み込み中 加载中 載入中 正在加载 로딩 กำลังโหลด",
)

FORWARD_ARROWS = "›>→⇒⟩〉❯❭▶▸►▷➔➜➝➞➡⟶⮕»≫"
BACKWARD_ARROWS = "‹<←⇐⟨〈❮❬◀◂◄◁⟵⬅«≪"
